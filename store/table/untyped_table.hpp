#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "store/support/hash_bytes.hpp"
#include "store/support/random.hpp"
#include "store/table/table_segment.hpp"

namespace strandkv::store {

/// The workings of `hash_table`, compiled once for all kinds of entry: extendible hashing over `table_segment`s.
/// A directory maps the top bits of a hash to a segment. A full segment is rebuilt larger or split in two, and a
/// sparse one is rebuilt smaller or merged, so no step moves more than some hundreds of entries.
class untyped_table {
 public:
  struct entry_access {
    std::string_view (*key)(const void*);
    unix_ms (*due_at)(const void*);
    void (*destroy)(void*);
  };

  untyped_table(const untyped_table&) = delete;
  untyped_table& operator=(const untyped_table&) = delete;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  /// The table's own memory, without its entries.
  std::size_t heap_bytes() const { return segment_bytes_ + directory_.capacity() * sizeof(segment_ptr); }

  std::uint64_t hash_of(std::string_view key) const { return hash_bytes(key, seed_); }
  /// The cursor of `scan` has passed the keys whose position is below it.
  static std::uint64_t position_of(std::uint64_t hash) { return table_segment::position_of(hash); }

  /// No entry is due before this. It may be too early, but never too late.
  unix_ms earliest_deadline() const { return by_deadline_.empty() ? never : by_deadline_.begin()->first; }

  void prefetch_segment(std::uint64_t hash) const {
    if (!empty()) platform::prefetch(&segment_at(position_of(hash)));
  }
  /// What a search for `hash` reads after its segment, for prefetching. Null if the table is empty.
  const table_bucket* home_bucket(std::uint64_t hash) const {
    if (empty()) return nullptr;
    const table_segment& segment = segment_at(position_of(hash));
    return &segment.bucket(segment.home_of(position_of(hash)));
  }
  /// The buckets that a search reads next. The table must not be empty.
  void prefetch_spill(std::uint64_t hash) const {
    constexpr int buckets = 3;
    const table_segment& segment = segment_at(position_of(hash));
    std::size_t index = segment.home_of(position_of(hash));
    for (int left = buckets; left > 0; --left) platform::prefetch(&segment.bucket(index = segment.after(index)));
  }
  void prefetch_bucket(std::uint64_t hash) const {
    platform::prefetch_ends(home_bucket(hash), 2 * sizeof(table_bucket));
  }

  /// Makes room for `count` entries at once, if the table is empty.
  void reserve(std::size_t count);

 protected:
  untyped_table(const entry_access& access, std::uint64_t seed) : access_{access}, seed_{seed} {}
  ~untyped_table();

  table_segment& segment_at(std::uint64_t position) const { return *directory_[position >> (32 - depth_)]; }

  void insert(std::uint64_t hash, void* entry, unix_ms due_at);
  void erase(std::uint64_t hash, const void* entry);
  void replace(std::uint64_t hash, const void* old, void* entry);
  void note_deadline(std::uint64_t hash, const void* entry, unix_ms due_at);
  std::uint64_t scan(std::uint64_t cursor, std::size_t count, std::vector<void*>& found) const;
  std::uint64_t scan_segment(std::uint64_t cursor, std::vector<void*>& found) const;
  std::uint64_t scan_deadlines(std::uint64_t cursor, std::vector<void*>& found);
  void take_due(unix_ms now, std::vector<void*>& due);
  bool take_last_entries(std::vector<void*>& entries);
  void* random_entry(random_source& random) const;

  void remember(const char* key_address, void* entry) {
    if (!recent_) recent_ = std::make_unique<recent_searches>();
    recent_at(key_address) = {.entry = entry, .removals = removals_};
  }
  void* recall(const char* key_address) const {
    return recent_ && recent_at(key_address).removals == removals_ ? recent_at(key_address).entry : nullptr;
  }

 private:
  using segment_ptr = boost::intrusive_ptr<table_segment>;

  /// It holds only while no entry has left the table since.
  struct recent_search {
    void* entry = nullptr;
    std::uint64_t removals = 0;
  };
  using recent_searches = std::array<recent_search, 512>;

  /// The keys of a batch lie one after another in the client's input, so they seldom share a place here.
  recent_search& recent_at(const char* key_address) const {
    return (*recent_)[reinterpret_cast<std::uintptr_t>(key_address) / 16 % recent_->size()];
  }

  struct hashed_entry {
    std::uint64_t hash;
    void* entry;
    unix_ms due_at;
  };

  void drop_segments();
  void grow(table_segment& full);
  void shrink(table_segment& sparse);
  /// Appends a segment's entries to `entries` and takes it off the books; `install` then replaces it.
  void retire(table_segment& segment, std::vector<hashed_entry>& entries);
  /// Installs as many segments as it takes to hold the entries.
  void install_split(std::uint64_t first_position, unsigned depth, std::span<hashed_entry> entries);
  void install(std::uint64_t first_position, unsigned depth, std::size_t bucket_count,
               std::span<const hashed_entry> entries);
  /// Makes up to `most` of the bounds that are not after `until` exact, leaving out the entries for which
  /// `takes(entry, due_at)`.
  template <class Take>
  void revise_bounds(table_segment& segment, unix_ms until, std::size_t most, const Take& takes);
  template <class Change>
  void change_bounds(table_segment& segment, const Change& change);

  const entry_access& access_;
  std::uint64_t seed_;
  std::size_t size_ = 0;
  unsigned depth_ = 0;
  std::uint64_t removals_ = 0;
  std::unique_ptr<recent_searches> recent_;
  std::vector<segment_ptr> directory_;
  std::size_t segment_bytes_ = 0;
  /// The index of deadlines: segments by their bound, and within each a bound per bucket. It costs under two bytes
  /// per key, and putting a deadline off costs nothing.
  std::set<std::pair<unix_ms, table_segment*>> by_deadline_;
};

}  // namespace strandkv::store
