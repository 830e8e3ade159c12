#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "proto/request_parser.hpp"
#include "store/dispatch/dispatcher.hpp"
#include "store/settings/setting.hpp"

namespace strandkv::store {

inline bool takes_commands(const session& client) { return client.state() == session_state::ready && !client.held; }

/// Turns a client's bytes into calls, a batch at a time: it parses the whole batch, prefetches its keys, and only
/// then runs it. One runner serves all clients, so a client keeps nothing for this but its parser.
class request_runner {
 public:
  struct result {
    std::size_t consumed = 0;
    /// Whether the rest of the input holds no whole request.
    bool needs_input = false;
  };

  request_runner(const command_table& commands, dispatcher& calls, keyspace& keys, setting_registry& settings);

  /// Runs one batch from the start of `input`. It ends early if it takes long, if the client can take no more
  /// commands, or once the client's output exceeds `output_room`.
  result run_batch(session& client, proto::request_parser& parser, std::string_view input, std::size_t output_room);
  bool batch_was_long() const { return calls_.batch_is_long(); }

  std::size_t longest_string() const { return static_cast<std::size_t>(*max_bulk_length_); }
  std::size_t input_limit() const { return static_cast<std::size_t>(*input_limit_); }

 private:
  struct request {
    std::size_t first_word;
    std::size_t word_count;
    /// Its end in the input.
    std::size_t end;
    const command* target;
  };

  proto::parse_result::kind parse_batch(const session& client, proto::request_parser& parser, std::string_view input);
  bool is_timed_with_next(const request& parsed, std::size_t start) const;
  const command* find_target(arguments words) const;
  void prefetch_keys(const session& client) const;
  arguments words_of(const request& parsed) const {
    return {parsed_.words.data() + parsed.first_word, parsed.word_count};
  }

  const command_table& commands_;
  dispatcher& calls_;
  keyspace& keys_;
  integer_setting max_bulk_length_;
  integer_setting input_limit_;
  proto::parsed_words parsed_;
  std::vector<request> batch_;
};

}  // namespace strandkv::store
