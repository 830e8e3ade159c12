#include "proto/request_parser.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "proto/always_inline.hpp"
#include "proto/inline_words.hpp"
#include "proto/numbers.hpp"

namespace strandkv::proto {
namespace {

constexpr std::int64_t max_words_before_auth = 10;
constexpr std::int64_t max_length_before_auth = 16384;
constexpr std::int64_t not_a_number = std::numeric_limits<std::int64_t>::max();
constexpr parse_result incomplete{.status = parse_result::kind::incomplete};

/// A type mark, a number and a line end.
struct number_line {
  std::int64_t number = 0;
  /// Zero while the line has not arrived whole.
  std::size_t length = 0;
};

number_line read_any_number_line(std::string_view rest) {
  const std::size_t end = rest.find('\r');
  if (end == std::string_view::npos || end + 2 > rest.size()) return {};
  return {.number = parse_integer(rest.substr(1, end - 1)).value_or(not_a_number), .length = end + 2};
}

inline number_line read_number_line(std::string_view rest) {
  // Nearly every count and length has one or two digits.
  if (rest.size() >= 5) {
    const auto first = static_cast<unsigned char>(rest[1] - '0');
    const auto second = static_cast<unsigned char>(rest[2] - '0');
    if (first <= 9 && rest[2] == '\r') return {.number = first, .length = 4};
    if (first >= 1 && first <= 9 && second <= 9 && rest[3] == '\r') return {.number = first * 10 + second, .length = 5};
  }
  return read_any_number_line(rest);
}

std::string fault_of_bulk(char mark, std::int64_t length, const request_limits& limits) {
  if (mark != '$') return std::string{"expected '$', got '"} + mark + '\'';
  const bool is_invalid = length < 0 || length > limits.bulk_length || length == not_a_number;
  return is_invalid ? "invalid bulk length" : "unauthenticated bulk length";
}

}  // namespace

parse_result request_parser::parse_inline(std::string_view input, parsed_words& out) {
  const std::size_t end = input.substr(0, max_line_length + 2).find('\n', std::exchange(checked_, {}).length);
  if (end == std::string_view::npos) {
    if (input.size() > max_line_length) return malformed("too big inline request");
    checked_.length = input.size();
    return incomplete;
  }
  if (!split_inline_words(input.substr(0, end), out.words, out.unquoted)) {
    return malformed("unbalanced quotes in request");
  }
  return {.status = parse_result::kind::complete, .length = end + 1};
}

STRANDKV_ALWAYS_INLINE inline parse_result request_parser::parse_bulks(std::string_view input, progress from,
                                                                       const request_limits& limits,
                                                                       parsed_words& out) {
  const auto longest = static_cast<std::uint64_t>(
      std::min(limits.bulk_length, limits.authenticated ? not_a_number - 1 : max_length_before_auth));
  std::string_view rest{input.data() + from.length, input.size() - from.length};
  for (std::int64_t left = from.words_left; left > 0; --left) {
    number_line header = read_number_line(rest);
    // A negative length becomes a huge one.
    const auto length = static_cast<std::uint64_t>(header.number);
    if (header.length == 0) [[unlikely]] {
      if (rest.size() > max_line_length) return malformed("too big bulk count string");
      return await({.length = input.size() - rest.size(), .words_left = left});
    }
    if (rest[0] != '$' || length > longest) [[unlikely]] {
      return malformed(fault_of_bulk(rest[0], header.number, limits));
    }
    const std::size_t whole = header.length + length + 2;
    if (rest.size() < whole) [[unlikely]] {
      return await({.length = input.size() - rest.size(), .words_left = left, .missing = whole - rest.size()});
    }
    out.words.emplace_back(rest.data() + header.length, length);
    rest.remove_prefix(whole);
  }
  return {.status = parse_result::kind::complete, .length = input.size() - rest.size()};
}

STRANDKV_ALWAYS_INLINE inline parse_result request_parser::parse_multibulk(std::string_view input,
                                                                           const request_limits& limits,
                                                                           parsed_words& out) {
  if (checked_.length > 0) [[unlikely]] {
    // The bytes may have moved since the earlier words were seen, so the words are collected once all are here.
    const std::size_t earlier_words = out.words.size();
    const parse_result rest = parse_bulks(input, std::exchange(checked_, {}), limits, out);
    if (rest.status != parse_result::kind::complete) return rest;
    out.words.resize(earlier_words);
  }
  number_line count = read_number_line(input);
  if (count.length == 0) return input.size() > max_line_length ? malformed("too big mbulk count string") : incomplete;
  if (count.number > std::numeric_limits<std::int32_t>::max()) return malformed("invalid multibulk length");
  if (count.number > max_words_before_auth && !limits.authenticated) {
    return malformed("unauthenticated multibulk length");
  }
  return parse_bulks(input, {.length = count.length, .words_left = count.number}, limits, out);
}

parse_result request_parser::parse(std::string_view input, const request_limits& limits, parsed_words& out) {
  if (input.empty()) return incomplete;
  const std::size_t earlier_words = out.words.size();
  parse_result result = input[0] == '*' ? parse_multibulk(input, limits, out) : parse_inline(input, out);
  if (result.status != parse_result::kind::complete) out.words.resize(earlier_words);
  return result;
}

parse_result request_parser::await(progress checked) {
  checked_ = checked;
  return incomplete;
}

parse_result request_parser::malformed(std::string_view why) {
  error_ = "ERR Protocol error: ";
  error_ += why;
  return {.status = parse_result::kind::malformed};
}

}  // namespace strandkv::proto
