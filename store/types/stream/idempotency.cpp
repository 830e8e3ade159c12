#include "store/types/stream/idempotency.hpp"

#include <array>

#include <boost/endian/conversion.hpp>

#include "store/support/hash_bytes.hpp"
#include "store/types/stream/heap_sizes.hpp"

namespace strandkv::store {
namespace {

std::size_t producer_bytes(std::string_view name) {
  return tree_node_bytes<idempotency_state::producer_map> + string_heap_bytes(name);
}

std::size_t message_bytes(std::string_view name) {
  return allocated_size(2 * sizeof(void*) + sizeof(idempotency_state::message)) +
         tree_node_bytes<decltype(idempotency_state::producer::by_name)> + string_heap_bytes(name);
}

}  // namespace

idempotency_state::idempotency_state(const idempotency_state& other)
    : added{other.added}, duplicates{other.duplicates}, limits_{other.limits_} {
  for (const auto& [name, sender] : other.producers_) {
    for (const message& sent : sender.messages) remember(name, sent.name, sent.entry);
  }
}

void idempotency_state::set_limits(const idempotency_limits& limits) {
  limits_ = limits;
  producers_.clear();
  next_swept_.reset();
  heap_bytes_ = 0;
}

bool idempotency_state::has_expired(const message& sent, unix_ms now) const {
  const auto time = static_cast<std::uint64_t>(now);
  return sent.entry.ms < time && (time - sent.entry.ms) / 1000 >= limits_.duration;
}

idempotency_state::totals idempotency_state::count_unexpired(unix_ms now) const {
  totals counted;
  for (const auto& [name, sender] : producers_) {
    std::size_t unexpired = sender.messages.size();
    for (auto sent = sender.messages.begin(); unexpired > 0 && has_expired(*sent, now); ++sent) --unexpired;
    counted.messages += unexpired;
    if (unexpired > 0) ++counted.producers;
  }
  return counted;
}

std::optional<stream_id> idempotency_state::find(std::string_view producer_name, std::string_view message_name,
                                                 unix_ms now) const {
  const auto sender = producers_.find(producer_name);
  if (sender == producers_.end()) return std::nullopt;
  const auto found = sender->second.by_name.find(message_name);
  if (found == sender->second.by_name.end() || has_expired(*found->second, now)) return std::nullopt;
  return found->second->entry;
}

void idempotency_state::remember(std::string_view producer_name, std::string_view message_name, stream_id entry) {
  auto place = producers_.find(producer_name);
  if (place == producers_.end()) {
    place = producers_.try_emplace(std::string{producer_name}).first;
    heap_bytes_ += producer_bytes(producer_name);
  }
  producer& sender = place->second;
  if (const auto old = sender.by_name.find(message_name); old != sender.by_name.end()) forget(sender, old->second);
  const auto sent = sender.messages.insert(sender.messages.end(), {.name = std::string{message_name}, .entry = entry});
  sender.by_name.emplace(sent->name, sent);
  heap_bytes_ += message_bytes(message_name);
  if (sender.messages.size() > limits_.max_size) forget(sender, sender.messages.begin());
}

void idempotency_state::sweep_next_producers(unix_ms now) {
  // A write adds at most one producer, so looking at two outruns any growth.
  for (int turn = 0; turn < 2 && !producers_.empty(); ++turn) {
    auto place = next_swept_.value_or(producers_.begin());
    producer& sender = place->second;
    while (!sender.messages.empty() && has_expired(sender.messages.front(), now)) {
      forget(sender, sender.messages.begin());
    }
    if (sender.messages.empty()) {
      heap_bytes_ -= producer_bytes(place->first);
      place = producers_.erase(place);
    } else {
      ++place;
    }
    next_swept_ = place != producers_.end() ? std::optional{place} : std::nullopt;
  }
}

void idempotency_state::forget(producer& sender, std::list<message>::iterator sent) {
  heap_bytes_ -= message_bytes(sent->name);
  sender.by_name.erase(sent->name);
  sender.messages.erase(sent);
}

std::string name_by_content(field_list fields) {
  std::array<std::uint64_t, 2> halves{};
  for (std::size_t half = 0; half < halves.size(); ++half) {
    for (std::size_t index = 0; index < fields.size(); index += 2) {
      halves[half] += hash_bytes(fields[index + 1], hash_bytes(fields[index], half));
    }
    boost::endian::native_to_little_inplace(halves[half]);
  }
  return {reinterpret_cast<const char*>(halves.data()), sizeof(halves)};
}

}  // namespace strandkv::store
