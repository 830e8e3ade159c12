#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "proto/request_parser.hpp"

namespace strandkv::store::aof {

/// Walks over the commands in some bytes of a log, past any annotations. It is stricter than the parser for clients,
/// which takes inline commands and does not look at line ends.
class command_cursor {
 public:
  enum class outcome : std::uint8_t { command, incomplete, malformed };

  void reset(std::string_view bytes) {
    bytes_ = bytes;
    start_ = end_ = 0;
  }
  bool at_end() const { return end_ == bytes_.size(); }

  /// The end of the bytes is `incomplete` too.
  outcome next();
  std::span<const std::string_view> words() const { return parsed_.words; }
  bool is(std::string_view name) const;
  /// Where the current command, or the fault, starts and where the last whole command ends.
  std::size_t start() const { return start_; }
  std::size_t end() const { return end_; }

 private:
  std::string_view bytes_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  proto::request_parser parser_;
  proto::parsed_words parsed_;
};

}  // namespace strandkv::store::aof
