#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "proto/always_inline.hpp"

namespace strandkv::proto {

/// Reads only the one way to write each integer: no plus sign, space, leading zero or "-0".
STRANDKV_ALWAYS_INLINE inline std::optional<std::int64_t> parse_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  const std::string_view digits = negative ? text.substr(1) : text;
  // This many cannot overflow the unsigned sum below.
  constexpr std::size_t most_digits = 19;
  if (digits.empty() || digits.size() > most_digits || (digits[0] == '0' && text.size() > 1)) return std::nullopt;
  std::uint64_t magnitude = 0;
  for (const char digit : digits) {
    if (digit < '0' || digit > '9') return std::nullopt;
    magnitude = magnitude * 10 + static_cast<std::uint64_t>(digit - '0');
  }
  if (magnitude > std::uint64_t{INT64_MAX} + (negative ? 1 : 0)) return std::nullopt;
  return static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude);
}

/// Reads what C's strtod reads, in any locale, but no leading space, NaN or number out of a double's range.
std::optional<double> parse_double(std::string_view text);

inline constexpr std::size_t max_integer_length = 20;

/// Writes at most `max_integer_length` bytes, and returns their end.
inline char* write_integer(char* out, std::int64_t value) {
  // Most replies count to one.
  if (value < 0 || value > 9) return std::to_chars(out, out + max_integer_length, value).ptr;
  *out = static_cast<char>('0' + value);
  return out + 1;
}

/// A number as the protocol spells it. A double gets the fewest digits that read back as the same value.
class number_text {
 public:
  template <std::integral Integer>
  explicit number_text(Integer value) {
    finish(write_integer(bytes_.data(), static_cast<std::int64_t>(value)));
  }
  explicit number_text(double value);

  std::string_view view() const { return {bytes_.data(), size_}; }
  operator std::string_view() const { return view(); }

 private:
  void finish(const char* end) { size_ = static_cast<std::size_t>(end - bytes_.data()); }

  std::array<char, 32> bytes_;
  std::size_t size_ = 0;
};

}  // namespace strandkv::proto
