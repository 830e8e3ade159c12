#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "proto/short_copy.hpp"
#include "store/table/untyped_table.hpp"

namespace strandkv::store {

/// The table behind the keyspace and big collections. It owns entries that hold their own key, and offers what no
/// library map does: growth in small steps, a cursor that survives it, random sampling and an index of deadlines.
///
/// An `Entry` has `key()`, `due_at()` (`never` if it has no deadline) and `static destroy(Entry*)`.
/// Every `hash` below is `hash_of` the entry's key.
template <class Entry>
class hash_table final : public untyped_table {
 public:
  explicit hash_table(std::uint64_t seed = fresh_seed()) : untyped_table{access, seed} {}

  STRANDKV_ALWAYS_INLINE Entry* find(std::string_view key) const {
    Entry* const known = expected(key);
    return known != nullptr ? known : find(hash_of(key), key);
  }
  Entry* find(std::uint64_t hash, std::string_view key) const {
    return search(hash, [key](const Entry& entry) { return proto::short_equal(entry.key(), key); });
  }
  /// What `find` will most likely return, told without reading any entry. For prefetching.
  Entry* likely_entry(std::uint64_t hash) const {
    return search(hash, [](const Entry&) { return true; });
  }
  /// If `likely` is the key's entry, a search for this very view of the key that follows soon needs no hash and no
  /// bucket. Returns `likely`, which may be null.
  Entry* expect(const char* key_address, Entry* likely) {
    remember(key_address, likely);
    return likely;
  }
  /// The key's entry if `expect` foresaw it, or else null.
  STRANDKV_ALWAYS_INLINE Entry* expected(std::string_view key) const {
    auto* const guess = static_cast<Entry*>(recall(key.data()));
    return guess != nullptr && proto::short_equal(guess->key(), key) ? guess : nullptr;
  }

  /// The key must be new.
  void insert(std::uint64_t hash, Entry* entry) { untyped_table::insert(hash, entry, entry->due_at()); }
  /// Hands the entry back to the caller.
  void erase(std::uint64_t hash, const Entry* entry) { untyped_table::erase(hash, entry); }
  /// Puts an entry with the same key in the place of `old`, which goes back to the caller.
  void replace(std::uint64_t hash, const Entry* old, Entry* entry) { untyped_table::replace(hash, old, entry); }
  /// Call when an entry has become due earlier than it was, also by `replace`.
  void note_deadline(std::uint64_t hash, const Entry* entry) {
    untyped_table::note_deadline(hash, entry, entry->due_at());
  }

  /// Visits about `count` entries from `cursor` on, and returns the next cursor; zero is the start and the end.
  /// An entry that is there for a whole pass is visited exactly once, however the table changes meanwhile.
  /// `visit` may insert, and may erase the entry that it is given.
  template <class Visit>
  std::uint64_t scan(std::uint64_t cursor, std::size_t count, const Visit& visit) const {
    return visit_found(visit, [&](auto& found) { return untyped_table::scan(cursor, count, found); });
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    constexpr std::size_t step = 1024;
    for (std::uint64_t cursor = scan(0, step, visit); cursor != 0;) cursor = scan(cursor, step, visit);
  }

  /// Visits some of the entries that are due by `now`, at most some dozens and perhaps none. The index then
  /// forgets them: `visit` must erase each or call `note_deadline`. Repeat while `earliest_deadline() <= now`.
  template <class Visit>
  void take_due(unix_ms now, const Visit& visit) {
    std::vector<void*> due;
    untyped_table::take_due(now, due);
    for (void* const entry : due) visit(*static_cast<Entry*>(entry));
  }

  /// Visits the whole segment that `cursor` is in, which spares hashing the keys, and returns the next one's cursor.
  template <class Visit>
  std::uint64_t scan_segment(std::uint64_t cursor, const Visit& visit) const {
    return visit_found(visit, [&](auto& found) { return untyped_table::scan_segment(cursor, found); });
  }

  /// The same, for only the entries that have a deadline.
  template <class Visit>
  std::uint64_t scan_deadlines(std::uint64_t cursor, const Visit& visit) {
    return visit_found(visit, [&](auto& found) { return untyped_table::scan_deadlines(cursor, found); });
  }

  /// Hands some dozens of entries over to `take(Entry*)`, and returns whether more may be left. The table is then fit
  /// only for more of this, and to be destroyed.
  template <class Take>
  bool dismantle_some(const Take& take) {
    std::vector<void*> taken;
    const bool more = take_last_entries(taken);
    for (void* const entry : taken) take(static_cast<Entry*>(entry));
    return more;
  }

  /// Null if the table is empty.
  Entry* random_entry(random_source& random) const { return static_cast<Entry*>(untyped_table::random_entry(random)); }

 private:
  static constexpr entry_access access{
      .key = [](const void* entry) -> std::string_view { return static_cast<const Entry*>(entry)->key(); },
      .due_at = [](const void* entry) -> unix_ms { return static_cast<const Entry*>(entry)->due_at(); },
      .destroy = [](void* entry) { Entry::destroy(static_cast<Entry*>(entry)); }};

  /// All entries are collected first, so that `visit` may change the table. Returns the next cursor.
  template <class Visit, class Collect>
  static std::uint64_t visit_found(const Visit& visit, const Collect& collect) {
    std::vector<void*> found;
    const std::uint64_t cursor = collect(found);
    for (void* const entry : found) visit(*static_cast<Entry*>(entry));
    return cursor;
  }

  template <class Predicate>
  Entry* search(std::uint64_t hash, const Predicate& wanted) const {
    if (empty()) return nullptr;
    return static_cast<Entry*>(segment_at(position_of(hash)).find(hash, [&](const void* entry, table_segment::place) {
      return wanted(*static_cast<const Entry*>(entry));
    }));
  }
};

}  // namespace strandkv::store
