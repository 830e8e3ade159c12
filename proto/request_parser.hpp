#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace strandkv::proto {

struct request_limits {
  std::int64_t bulk_length = std::int64_t{512} * 1024 * 1024;
  /// Until a client has authenticated, it may send only requests as small as AUTH and HELLO need.
  bool authenticated = true;
};

/// Where the parser puts arguments. They are views of its input, but for inline words that had quotes.
struct parsed_words {
  std::vector<std::string_view> words;
  std::deque<std::string> unquoted;

  void clear() {
    words.clear();
    if (!unquoted.empty()) unquoted.clear();
  }
};

struct parse_result {
  enum class kind : std::uint8_t { complete, incomplete, malformed };

  kind status;
  /// The length of a complete request. One without words, such as a blank line, is to be skipped.
  std::size_t length = 0;
};

/// Finds one request, multibulk or inline, at the start of some bytes. It keeps no bytes and reserves nothing for
/// an announced length. It only remembers how far it has checked an incomplete request, so that a request that
/// arrives in many pieces is still read in linear time.
class request_parser {
 public:
  /// The limit of an inline request, and of the line that gives a count or a length.
  static constexpr std::size_t max_line_length = 64UZ * 1024;

  /// Appends the words of a complete request to `out`. After `incomplete`, call again with the same bytes and more.
  parse_result parse(std::string_view input, const request_limits& limits, parsed_words& out);

  /// Why the request was malformed, in Redis's words.
  const std::string& error() const { return error_; }
  /// After `incomplete`: how much is still to come of the word that has begun.
  std::size_t missing_bytes() const { return checked_.missing; }
  /// Forgets an incomplete request.
  void reset() { checked_ = {}; }

 private:
  struct progress {
    std::size_t length = 0;
    std::int64_t words_left = 0;
    std::size_t missing = 0;
  };

  parse_result parse_inline(std::string_view input, parsed_words& out);
  parse_result parse_multibulk(std::string_view input, const request_limits& limits, parsed_words& out);
  parse_result parse_bulks(std::string_view input, progress from, const request_limits& limits, parsed_words& out);
  parse_result await(progress checked);
  parse_result malformed(std::string_view why);

  progress checked_;
  std::string error_;
};

}  // namespace strandkv::proto
