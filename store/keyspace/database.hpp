#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <string_view>

#include "store/keyspace/key_editor.hpp"
#include "store/keyspace/key_table.hpp"
#include "store/keyspace/keyspace_state.hpp"

namespace strandkv::store {

/// The result of reading a key as a collection. It is false for a missing key and for another type.
template <class Collection>
class typed_value {
 public:
  explicit typed_value(const record* found) : found_{found} {}

  bool wrong_type() const { return found_ != nullptr && found_->type() != Collection::kind; }
  explicit operator bool() const { return found_ != nullptr && !wrong_type(); }
  const Collection* get() const { return *this ? &**this : nullptr; }
  const Collection& operator*() const { return static_cast<const Collection&>(found_->items()); }
  const Collection* operator->() const { return &**this; }

 private:
  const record* found_;
};

enum class lookup : std::uint8_t {
  /// Counts as a use of the key, and as a hit or a miss.
  read,
  /// Counts as a hit or a miss only, as for TYPE or TTL.
  inspect,
  /// Leaves no trace.
  peek,
};

/// One numbered database. An expired key reads as missing, and is removed on the way.
/// A record that was found stays valid until its own key is edited.
class database {
 public:
  database(keyspace_state& state, std::size_t index) : state_{&state}, index_{index} {}

  std::size_t index() const { return index_; }
  /// Includes expired keys that were not removed yet.
  std::size_t size() const { return table_->records.size(); }

  const record* find(std::string_view key, lookup purpose = lookup::read) {
    record* found = table_->records.find(key);
    if (found != nullptr && state_->has_passed(found->deadline())) {
      remove_expired(key);
      found = nullptr;
    }
    if (purpose == lookup::peek) return found;
    if (found == nullptr) {
      ++state_->statistics.misses;
      state_->tell_event(index_, key, {.kind = event_class::key_miss, .name = "keymiss"});
      return nullptr;
    }
    ++state_->statistics.hits;
    if (purpose == lookup::read && state_->touching) state_->access.note_read(*found);
    return found;
  }

  template <std::derived_from<collection> Collection>
  typed_value<Collection> read(std::string_view key, lookup purpose = lookup::read) {
    return typed_value<Collection>{find(key, purpose)};
  }

  key_editor edit(std::string_view key) { return {*state_, *table_, index_, key}; }

  /// For walking and sampling. It holds expired keys too: ask `keyspace::has_passed`.
  const key_table& table() const { return *table_; }
  /// For a snapshot, which marks the records, and for a loader, which reserves room.
  const std::shared_ptr<key_table>& shared_table() { return table_; }

  /// Removes some keys and fields whose deadline has passed. Repeat while `has_expired_keys`.
  void remove_some_expired();
  bool has_expired_keys() const { return state_->has_passed(table_->records.earliest_deadline()); }

 private:
  friend class keyspace;

  void remove_expired(std::string_view key);

  keyspace_state* state_;
  std::size_t index_;
  std::shared_ptr<key_table> table_ = std::make_shared<key_table>();
};

}  // namespace strandkv::store
