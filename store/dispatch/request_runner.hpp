#pragma once

#include <cstddef>
#include <span>

#include "store/dispatch/dispatcher.hpp"
#include "store/dispatch/request_batch.hpp"
#include "store/settings/setting.hpp"

namespace strandkv::store {

inline bool takes_commands(const session& client) { return client.state() == session_state::ready && !client.held; }

/// Runs a client's parsed requests: it prefetches the keys of a whole group, and only then runs its commands.
class request_runner {
 public:
  /// As many keys as this are still in the cache when their commands run.
  static constexpr std::size_t group_size = 64;

  request_runner(const command_table& commands, dispatcher& calls, keyspace& keys, setting_registry& settings);

  /// One batch serves all clients that are parsed on the strand, so they keep nothing for this but their parser.
  request_batch& shared_batch() { return shared_batch_; }
  const command_table& commands() const { return commands_; }
  proto::request_limits limits_of(const session& client) const {
    return {.bulk_length = *max_bulk_length_, .authenticated = client.authenticated};
  }

  /// Returns how many of the requests were taken. It ends early if it takes long, if the client can take no more
  /// commands, or once the client's output exceeds `output_room`.
  std::size_t run(session& client, const request_batch& batch, std::size_t output_room);
  bool batch_was_long() const { return calls_.batch_is_long(); }
  void refuse_malformed(session& client, std::string_view error);

  disposer& garbage() const { return keys_.state().garbage; }
  std::size_t longest_string() const { return static_cast<std::size_t>(*max_bulk_length_); }
  std::size_t input_limit() const { return static_cast<std::size_t>(*input_limit_); }

 private:
  void prefetch_keys(const session& client, const request_batch& batch, std::size_t first) const;

  const command_table& commands_;
  dispatcher& calls_;
  keyspace& keys_;
  integer_setting max_bulk_length_;
  integer_setting input_limit_;
  request_batch shared_batch_{commands_, group_size};
};

}  // namespace strandkv::store
