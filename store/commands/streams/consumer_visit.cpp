#include "store/commands/streams/consumer_visit.hpp"

#include <algorithm>
#include <cstdint>

namespace strandkv::store {
namespace {

/// As ENTRIESREAD takes it: XSETID lets a count grow past that option's range.
std::int64_t logged_entries_read(const consumer_group& group) {
  return group.entries_read ? static_cast<std::int64_t>(std::min<std::uint64_t>(*group.entries_read, INT64_MAX)) : -1;
}

}  // namespace

stream_consumer* create_consumer(key_editor& key, consumer_group& group, std::string_view name, unix_ms now) {
  stream_consumer* const created = group.add_consumer(name, now);
  if (created != nullptr) {
    key.changed_unobserved();
    key.announce(event_class::stream, "xgroup-createconsumer");
  }
  return created;
}

consumer_visit::consumer_visit(command_context& context, key_editor& key, std::string_view group,
                               std::string_view consumer)
    : context_{context},
      key_{key},
      group_name_{group},
      log_{*key.find<stream>()},
      group_{*log_.find_group(group)},
      consumer_{group_.find_consumer(consumer)} {
  context_.log_nothing();
  if (consumer_ == nullptr) {
    consumer_ = create_consumer(key, group_, consumer, context_.now());
    consumer_unlogged_ = true;
  }
  consumer_->seen_at = context_.now();
}

consumer_visit::~consumer_visit() {
  if (group_moved_) {
    key_.changed_unobserved();
    const number_text entries_read{logged_entries_read(group_)};
    context_.log_as(
        {"XGROUP", "SETID", key_.key(), group_name_, id_text{group_.last_delivered}, "ENTRIESREAD", entries_read});
  }
  if (consumer_unlogged_) context_.log_as({"XGROUP", "CREATECONSUMER", key_.key(), group_name_, consumer_->name});
}

void consumer_visit::deliver_next(stream_id id, bool keep_pending) {
  log_.advance(group_, id);
  group_moved_ = true;
  if (!keep_pending) return;
  consumer_->active_at = context_.now();
  record_delivery(id, context_.now(), 1);
}

void consumer_visit::deliver_again(const pending_entry& entry) {
  record_delivery(entry.id, context_.now(), one_more_delivery(entry.deliveries));
}

void consumer_visit::claim(stream_id id, unix_ms delivered_at, std::uint64_t deliveries) {
  consumer_->active_at = context_.now();
  key_.changed_unobserved();
  record_delivery(id, delivered_at, deliveries);
}

void consumer_visit::forget(stream_id id) {
  if (!group_.acknowledge(id)) return;
  key_.changed_unobserved();
  context_.log_as({"XACK", key_.key(), group_name_, id_text{id}});
}

void consumer_visit::skip_to(stream_id id) {
  if (id <= group_.last_delivered) return;
  group_.last_delivered = id;
  group_moved_ = true;
}

void consumer_visit::record_delivery(stream_id id, unix_ms delivered_at, std::uint64_t deliveries) {
  group_.set_pending(id, consumer_, delivered_at, deliveries);
  consumer_unlogged_ = false;
  if (!context_.logging()) return;
  context_.log_as({"XCLAIM", key_.key(), group_name_, consumer_->name, "0", id_text{id}, "TIME",
                   number_text{delivered_at}, "RETRYCOUNT", number_text{deliveries}, "FORCE", "JUSTID"});
}

}  // namespace strandkv::store
