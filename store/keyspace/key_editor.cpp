#include "store/keyspace/key_editor.hpp"

#include <algorithm>
#include <utility>

#include "proto/short_copy.hpp"

namespace strandkv::store {
namespace {

/// A script may keep its own writes from the log or the replicas, but not what the server removes on the way.
void log_removal(effect_log& effects, std::size_t database, std::initializer_list<std::string_view> removal) {
  const effect_readers chosen = effects.restrict_to(effect_readers::all);
  effects.add(database, removal);
  effects.restrict_to(chosen);
}

}  // namespace

key_editor::key_editor(keyspace_state& state, key_table& table, std::size_t database, std::string_view key)
    : state_{state}, table_{table}, database_{database}, key_{key}, record_{table.records.expected(key)} {
  if (!exists()) record_ = table.records.find(hash(), key);
  if (!exists()) return;
  if (table_.snapshot != nullptr && record_->snapshot_mark() != table_.snapshot_mark) {
    awaits_snapshot_ = !table_.snapshot->save_before_change(*record_);
  }
  if (state_.has_passed(record_->deadline())) {
    ++state_.statistics.expired_keys;
    drop(event_class::expired, "expired");
  } else if (state_.touching) {
    state_.access.note_write(*record_);
  }
}

void key_editor::begin_recount() {
  if (std::exchange(recounts_, true) || !exists()) return;
  counted_bytes_ = record_->heap_bytes();
  counted_bin_ = size_histogram::bin_of(*record_);
  indexed_deadline_ = record_->due_at();
  if (record_->field_deadline() != never) --table_.keys_with_field_deadlines;
}

void key_editor::finish_recount() {
  const bool goes_when_empty = holds_other_than(value_type::string) && record_->type() != value_type::stream;
  if (goes_when_empty && record_->items().size() == 0) {
    erase();
    announce(event_class::generic, "del");
  }
  table_.record_bytes += (exists() ? record_->heap_bytes() : 0) - counted_bytes_;
  table_.sizes.move(counted_bin_, exists() ? size_histogram::bin_of(*record_) : size_histogram::no_bin);
  if (!exists()) return;
  if (record_->field_deadline() != never) ++table_.keys_with_field_deadlines;
  if (record_->due_at() < indexed_deadline_) table_.records.note_deadline(hash(), record_);
}

void key_editor::assign_text(std::string_view text, unix_ms deadline) {
  if (!exists()) return write_text(text, deadline);
  const value_type old_type = record_->type();
  write_text(text, deadline);
  announce_overwrite(old_type);
}

void key_editor::assign(owned_value value, unix_ms deadline) {
  record* const fresh = record::with_value(key_, deadline, std::move(value));
  if (!exists()) return replace_with(fresh);
  const value_type old_type = record_->type();
  replace_with(fresh);
  announce_overwrite(old_type);
}

void key_editor::announce_overwrite(value_type old_type) const {
  announce(event_class::overwritten, "overwritten");
  if (record_->type() != old_type) announce(event_class::type_changed, "type_changed");
}

void key_editor::write_text(std::string_view text, unix_ms deadline) {
  const bool fits_in_place = exists() && !awaits_snapshot_ && record_->type() == value_type::string &&
                             record_->text().size() == text.size() && record_->has_deadline() == (deadline != never) &&
                             (record_->shared() == nullptr || record_->shared()->has_one_owner());
  record* const target =
      fits_in_place ? record_ : record::with_text(key_, deadline, text.size(), &state_.garbage.spare());
  proto::short_copy(target->writable_text().data(), text);
  if (!fits_in_place) return replace_with(target);
  if (deadline == never) return;
  if (deadline < target->deadline()) begin_recount();
  target->move_deadline(deadline);
}

std::span<char> key_editor::resize_text(std::size_t size) {
  own_value();
  const std::string_view old = exists() ? record_->text() : std::string_view{};
  const std::size_t kept = std::min(old.size(), size);
  proto::shared_bytes* const shared = exists() ? record_->shared() : nullptr;
  if (shared != nullptr && shared->has_one_owner()) {
    proto::byte_buffer& bytes = shared->buffer();
    const std::size_t start = shared->start();
    bytes.truncate(start + kept);
    // A quarter to spare keeps appends linear without doubling a big value's memory.
    if (start + size > bytes.capacity()) bytes.set_capacity(start + std::max(size, kept + kept / 4));
    bytes.commit(size - kept);
  } else if (!exists() || shared != nullptr || size != old.size()) {
    record* const fresh = record::with_text(key_, deadline(), size, &state_.garbage.spare());
    std::copy_n(old.data(), kept, fresh->writable_text().data());
    replace_with(fresh);
  }
  std::ranges::fill(record_->writable_text().subspan(kept), '\0');
  return record_->writable_text();
}

void key_editor::set_deadline(unix_ms deadline) {
  own_value();
  if (record_->has_deadline() != (deadline != never)) {
    // Without its value, the old record no longer knows its size, so its block must not be kept for reuse.
    record::destroy(exchange(record::with_value(key_, deadline, record_->release_value())));
  } else if (deadline != never) {
    record_->move_deadline(deadline);
  }
}

void key_editor::erase() { replace_with(nullptr); }

owned_value key_editor::take() {
  own_value();
  record* const old = exchange(nullptr);
  owned_value value = old->release_value();
  record::destroy(old);
  return value;
}

void key_editor::drop(event_class reason, std::string_view event) {
  erase();
  log_removal(state_.effects, database_, {"DEL", key_});
  state_.tell_change(database_, key_);
  announce(reason, event);
}

void key_editor::fields_expired(std::span<const std::string_view> fields) {
  if (fields.empty()) return;
  for (const std::string_view field : fields) log_removal(state_.effects, database_, {"HDEL", key_, field});
  state_.statistics.expired_subkeys += fields.size();
  state_.tell_change(database_, key_);
  announce(event_class::hash, "hexpired", fields);
}

void key_editor::replace_with(record* fresh) {
  record* const old = exchange(fresh);
  if (std::exchange(awaits_snapshot_, false)) return table_.snapshot->adopt(old);
  if (old != nullptr) state_.garbage.dispose(old);
}

record* key_editor::exchange(record* fresh) {
  begin_recount();
  record* const old = std::exchange(record_, fresh);
  if (old != nullptr && old->has_deadline()) --table_.keys_with_deadline;
  if (fresh == nullptr) {
    table_.records.erase(hash(), old);
    return old;
  }
  if (fresh->has_deadline()) ++table_.keys_with_deadline;
  fresh->set_snapshot_mark(table_.snapshot_mark);
  if (old != nullptr) {
    fresh->set_access_stamp(old->access_stamp());
    table_.records.replace(hash(), old, fresh);
  } else {
    state_.access.note_creation(*fresh);
    table_.records.insert(hash(), fresh);
    indexed_deadline_ = fresh->due_at();
    announce(event_class::new_key, "new");
  }
  return old;
}

}  // namespace strandkv::store
