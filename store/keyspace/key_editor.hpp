#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "store/keyspace/key_table.hpp"
#include "store/keyspace/keyspace_state.hpp"

namespace strandkv::store {

/// The one way to change a key. Opening it removes the key if it has expired, and lets a running snapshot save it.
/// `changed` tells watchers, trackers, blocked clients and subscribers, and gets the command logged. Closing it
/// removes a collection that is left empty, counts the memory and indexes the deadline.
///
/// Editors of different keys may be open together. While one is open, its key is reached only through it.
class key_editor {
 public:
  /// `key` must outlive the editor, and must not be a view of the key's own record.
  key_editor(keyspace_state& state, key_table& table, std::size_t database, std::string_view key);
  key_editor(const key_editor&) = delete;
  key_editor& operator=(const key_editor&) = delete;
  ~key_editor() {
    if (recounts_) finish_recount();
  }

  std::string_view key() const { return key_; }
  bool exists() const { return record_ != nullptr; }
  /// Null if the key does not exist. Any change makes the pointer, and views got through it, invalid.
  const record* current() const { return record_; }
  unix_ms deadline() const { return exists() ? record_->deadline() : never; }
  bool holds_other_than(value_type type) const { return exists() && record_->type() != type; }

  /// Null if the key does not exist or holds another type.
  template <std::derived_from<collection> Collection>
  Collection* find() {
    return exists() && record_->type() == Collection::kind ? static_cast<Collection*>(&items()) : nullptr;
  }
  /// Creates the key if need be. It must not hold another type.
  template <std::derived_from<collection> Collection>
  Collection& obtain() {
    if (!exists()) assign(std::make_unique<Collection>());
    return static_cast<Collection&>(items());
  }
  /// For a key that holds a collection. Change it only through this, `find` or `obtain`, never through `current`.
  collection& items() {
    own_value();
    return record_->items();
  }
  /// Whether a running snapshot still needs the value, which is big. Replacing or erasing it is cheap, but any other
  /// change copies it first, so one that can wait should.
  bool awaits_snapshot() const { return awaits_snapshot_; }

  /// These overwrite whatever the key holds.
  void assign_text(std::string_view text, unix_ms deadline = never);
  void assign(owned_value value, unix_ms deadline = never);

  /// These keep the deadline, and are for a key that is missing or holds a string. `resize_text` keeps the bytes that
  /// fit, fills the rest with zeros and returns them all for writing, in amortised constant time per new byte.
  void update_text(std::string_view text) { write_text(text, deadline()); }
  std::span<char> resize_text(std::size_t size);

  /// These are for a key that exists.
  void set_deadline(unix_ms deadline);
  void set_idle_seconds(std::int64_t seconds) { state_.access.set_idle_seconds(*record_, seconds); }
  void set_frequency(std::int64_t frequency) { state_.access.set_frequency(*record_, frequency); }
  void erase();
  /// Erases the key and hands its value over.
  owned_value take();

  /// Call after each change, with the keyspace event that names it.
  STRANDKV_ALWAYS_INLINE void changed(event_class kind, std::string_view event,
                                      std::span<const std::string_view> subkeys = {}) {
    changed();
    announce(kind, event, subkeys);
  }
  /// For a change that has no event.
  STRANDKV_ALWAYS_INLINE void changed() {
    changed_unobserved();
    state_.tell_change(database_, key_);
  }
  /// For a change that is logged but that WATCH and tracking ignore, such as to a stream's consumer groups.
  void changed_unobserved() { ++state_.changes; }
  STRANDKV_ALWAYS_INLINE void announce(event_class kind, std::string_view event,
                                       std::span<const std::string_view> subkeys = {}) const {
    state_.tell_event(database_, key_, {.kind = kind, .name = event, .subkeys = subkeys});
  }
  /// `assign` does this by itself. It is for a key that was erased and made anew.
  void announce_overwrite(value_type old_type) const;

  /// For changes that the server makes by itself, which are logged here rather than as the current command.
  /// `drop` erases the key, as expiry or eviction; `fields_expired` reports fields that were removed from a hash.
  void drop(event_class reason, std::string_view event);
  void fields_expired(std::span<const std::string_view> fields);

 private:
  /// Call before anything that may change the key's size or bring its deadline forward. Most writes do neither.
  void begin_recount();
  void finish_recount();
  void own_value() {
    begin_recount();
    if (awaits_snapshot_) replace_with(record::with_value(key_, deadline(), record_->copy_value()));
  }
  /// A change in place of a prefetched key needs none.
  std::uint64_t hash() {
    if (!hash_) hash_ = table_.records.hash_of(key_);
    return *hash_;
  }
  void write_text(std::string_view text, unix_ms deadline);
  /// Puts `fresh`, which may be null, in the place of the current record, which it returns.
  record* exchange(record* fresh);
  void replace_with(record* fresh);

  keyspace_state& state_;
  key_table& table_;
  std::size_t database_;
  std::string_view key_;
  std::optional<std::uint64_t> hash_;
  record* record_;
  bool awaits_snapshot_ = false;
  bool recounts_ = false;
  /// If it `recounts_`: what the table's counts and its index of deadlines know of the record.
  std::size_t counted_bytes_ = 0;
  std::size_t counted_bin_ = size_histogram::no_bin;
  unix_ms indexed_deadline_ = never;
};

}  // namespace strandkv::store
