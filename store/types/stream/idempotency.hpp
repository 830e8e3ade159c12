#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "store/support/clock.hpp"
#include "store/types/stream/entry_chunk.hpp"

namespace strandkv::store {

struct idempotency_limits {
  static constexpr std::int64_t longest_duration = 86400;
  static constexpr std::int64_t largest_size = 10000;

  bool operator==(const idempotency_limits&) const = default;

  /// Seconds after the time in an entry's ID.
  std::uint64_t duration = 100;
  /// Messages per producer.
  std::uint64_t max_size = 100;
};

/// The messages that producers added lately, so that one that is sent again is not added twice.
/// A message past its duration counts as gone at once, and its memory is released by later writes.
class idempotency_state {
 public:
  struct message {
    std::string name;
    stream_id entry;
  };
  struct producer {
    /// In the order of their adding.
    std::list<message> messages;
    std::map<std::string_view, std::list<message>::iterator> by_name;
  };
  using producer_map = std::map<std::string, producer, std::less<>>;

  struct totals {
    std::size_t producers = 0;
    std::size_t messages = 0;
  };

  idempotency_state() = default;
  idempotency_state(const idempotency_state& other);
  idempotency_state& operator=(const idempotency_state&) = delete;
  ~idempotency_state() = default;

  /// Over the stream's life.
  std::uint64_t added = 0;
  std::uint64_t duplicates = 0;

  const idempotency_limits& limits() const { return limits_; }
  /// Forgets all messages.
  void set_limits(const idempotency_limits& limits);

  /// Includes messages that have expired.
  const producer_map& producers() const { return producers_; }
  bool has_expired(const message& sent, unix_ms now) const;
  totals count_unexpired(unix_ms now) const;
  std::size_t heap_bytes() const { return heap_bytes_; }

  std::optional<stream_id> find(std::string_view producer_name, std::string_view message_name, unix_ms now) const;
  /// Replaces a message of the same name, and forgets the producer's oldest if it has too many. It leaves `added`.
  void remember(std::string_view producer_name, std::string_view message_name, stream_id entry);
  /// Forgets the expired messages of a few producers, taking them in turn.
  void sweep(unix_ms now) {
    if (!producers_.empty()) sweep_next_producers(now);
  }

 private:
  void sweep_next_producers(unix_ms now);
  void forget(producer& sender, std::list<message>::iterator sent);

  idempotency_limits limits_;
  producer_map producers_;
  std::optional<producer_map::iterator> next_swept_;
  std::size_t heap_bytes_ = 0;
};

/// The name that IDMPAUTO gives a message: 16 bytes that depend on its pairs, but not on their order.
std::string name_by_content(field_list fields);

}  // namespace strandkv::store
