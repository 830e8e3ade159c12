#pragma once

#include <cstdint>
#include <string_view>

#include "store/commands/streams/stream_handler.hpp"

namespace strandkv::store {

/// Creates the consumer and tells of it. Null if it exists.
stream_consumer* create_consumer(key_editor& key, consumer_group& group, std::string_view name, unix_ms now);

/// What one command that reads or claims does to a group in the name of a consumer. As that depends on the time, it is
/// logged as its effects. The consumer is created if need be, and counts as seen.
class consumer_visit {
 public:
  /// The group must exist.
  consumer_visit(command_context& context, key_editor& key, std::string_view group, std::string_view consumer);
  consumer_visit(const consumer_visit&) = delete;
  consumer_visit& operator=(const consumer_visit&) = delete;
  /// Logs what the deliveries have not: a new position of the group, and a new consumer that got nothing.
  ~consumer_visit();

  const stream& log() const { return log_; }
  const consumer_group& group() const { return group_; }
  const stream_consumer& consumer() const { return *consumer_; }

  /// Moves the group on to its next entry. With `keep_pending`, the consumer must acknowledge it.
  void deliver_next(stream_id id, bool keep_pending);
  /// Gives the consumer one of its own pending entries once more.
  void deliver_again(const pending_entry& entry);
  /// Makes an entry pending for the consumer, whoever had it.
  void claim(stream_id id, unix_ms delivered_at, std::uint64_t deliveries);
  /// For a pending entry that is no longer in the stream.
  void forget(stream_id id);
  /// Does nothing if the group is further.
  void skip_to(stream_id id);

 private:
  void record_delivery(stream_id id, unix_ms delivered_at, std::uint64_t deliveries);

  command_context& context_;
  key_editor& key_;
  std::string_view group_name_;
  stream& log_;
  consumer_group& group_;
  stream_consumer* consumer_;
  bool consumer_unlogged_ = false;
  bool group_moved_ = false;
};

/// A count of deliveries stops at this, which is also how XNACK FATAL marks an entry.
inline constexpr std::uint64_t most_deliveries = std::numeric_limits<std::int64_t>::max();

constexpr std::uint64_t one_more_delivery(std::uint64_t deliveries) {
  return deliveries < most_deliveries ? deliveries + 1 : deliveries;
}

}  // namespace strandkv::store
