#include "store/types/stream/consumer_group.hpp"

#include <memory>

#include "store/types/stream/heap_sizes.hpp"

namespace strandkv::store {
namespace {

constexpr std::size_t pending_entry_bytes = allocated_size(sizeof(pending_entry));

std::size_t consumer_bytes(std::string_view name) {
  return tree_node_bytes<consumer_group::consumer_map> + string_heap_bytes(name);
}

}  // namespace

consumer_group::~consumer_group() {
  heap_bytes_ -= by_id_.size() * pending_entry_bytes;
  for (const auto& [name, consumer] : consumers_) heap_bytes_ -= consumer_bytes(name);
  by_id_.clear_and_dispose(std::default_delete<pending_entry>{});
}

void consumer_group::copy_from(const consumer_group& other) {
  last_delivered = other.last_delivered;
  entries_read = other.entries_read;
  for (const auto& [name, consumer] : other.consumers_) {
    add_consumer(name, consumer.seen_at)->active_at = consumer.active_at;
  }
  for (const pending_entry& entry : other.by_age_) {
    stream_consumer* const owner = entry.owner != nullptr ? find_consumer(entry.owner->name) : nullptr;
    set_pending(entry.id, owner, entry.delivered_at, entry.deliveries);
  }
}

stream_consumer* consumer_group::find_consumer(std::string_view name) {
  const auto found = consumers_.find(name);
  return found != consumers_.end() ? &found->second : nullptr;
}

stream_consumer* consumer_group::add_consumer(std::string_view name, unix_ms seen_at) {
  const auto [place, added] = consumers_.try_emplace(std::string{name});
  if (!added) return nullptr;
  heap_bytes_ += consumer_bytes(name);
  place->second.name = place->first;
  place->second.seen_at = seen_at;
  return &place->second;
}

void consumer_group::erase_consumer(stream_consumer& consumer) {
  while (!consumer.pending.empty()) acknowledge(consumer.pending.begin()->id);
  heap_bytes_ -= consumer_bytes(consumer.name);
  consumers_.erase(consumers_.find(consumer.name));
}

const pending_entry* consumer_group::find_pending(stream_id id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? &*found : nullptr;
}

const pending_entry& consumer_group::set_pending(stream_id id, stream_consumer* owner, unix_ms delivered_at,
                                                 std::uint64_t deliveries) {
  // A new delivery belongs at the end of every index, where the hints make it take constant time.
  decltype(by_id_)::insert_commit_data place;
  const auto [found, is_new] = by_id_.insert_check(by_id_.end(), id, place);
  pending_entry& entry = is_new ? *new pending_entry : *found;
  if (is_new) {
    entry.id = id;
    by_id_.insert_commit(entry, place);
    heap_bytes_ += pending_entry_bytes;
  } else {
    unlink_delivery(entry);
  }
  entry.owner = owner;
  entry.delivered_at = delivered_at;
  entry.deliveries = deliveries;
  if (by_age_.empty() || !pending_index::is_older{}(entry, *by_age_.rbegin())) {
    by_age_.push_back(entry);
  } else {
    by_age_.insert(entry);
  }
  if (owner != nullptr) {
    owner->pending.insert(owner->pending.end(), entry);
  } else {
    ++released_;
  }
  return entry;
}

bool consumer_group::acknowledge(stream_id id) {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return false;
  unlink_delivery(*found);
  by_id_.erase_and_dispose(found, std::default_delete<pending_entry>{});
  heap_bytes_ -= pending_entry_bytes;
  return true;
}

void consumer_group::unlink_delivery(pending_entry& entry) {
  by_age_.erase(by_age_.iterator_to(entry));
  if (entry.owner != nullptr) {
    entry.owner->pending.erase(entry.owner->pending.iterator_to(entry));
  } else {
    --released_;
  }
}

}  // namespace strandkv::store
