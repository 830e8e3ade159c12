#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "proto/request_parser.hpp"
#include "store/dispatch/command_table.hpp"

namespace strandkv::store {

/// Requests from the start of a client's input, each split into words and matched with its command.
/// Filling it touches no data, so an I/O thread may do that.
class request_batch {
 public:
  struct request {
    /// Null for an unknown command, and for a request without words.
    const command* target;
    std::size_t first_word;
    std::size_t word_count;
    /// Where it ends in the input.
    std::size_t end;
  };

  using lookup = const command* (command_table::*)(arguments) const;

  request_batch(const command_table& commands, std::size_t most, lookup find = &command_table::find)
      : commands_{commands}, most_{most}, find_{find} {}

  /// Takes up to `most` requests. The words are views of `input`.
  void parse(proto::request_parser& parser, std::string_view input, const proto::request_limits& limits);
  /// Keeps the room, unless a request had very many words.
  void clear();

  std::span<const request> requests() const { return requests_; }
  arguments words_of(const request& parsed) const {
    return {parsed_.words.data() + parsed.first_word, parsed.word_count};
  }
  std::size_t word_count() const { return parsed_.words.size(); }
  /// What follows the last request. It is `complete` if there may be more requests.
  proto::parse_result::kind ending() const { return ending_; }

 private:
  struct known_name {
    std::string_view name;
    const command* target = nullptr;
  };
  /// Names that were looked up, by a hash of them.
  using known_names = std::array<known_name, 16>;

  const command* find_target(arguments words, known_names& names) const;

  const command_table& commands_;
  std::size_t most_;
  lookup find_;
  proto::parsed_words parsed_;
  std::vector<request> requests_;
  proto::parse_result::kind ending_ = proto::parse_result::kind::complete;
};

}  // namespace strandkv::store
