#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "proto/short_copy.hpp"
#include "store/support/unaligned.hpp"

/// A string after its length. The first byte holds the length, or says that eight bytes of length follow; its top
/// bit is a mark for the owner's use.
namespace strandkv::store::counted_text {

inline constexpr std::uint8_t mark_bit = 0x80;
inline constexpr std::uint8_t long_form = 0x7f;

constexpr std::size_t size_for(std::string_view text) {
  return 1 + (text.size() < long_form ? 0 : sizeof(std::uint64_t)) + text.size();
}

inline bool is_marked(const char* start) { return (static_cast<std::uint8_t>(*start) & mark_bit) != 0; }

inline std::string_view read(const char* start) {
  const std::size_t size = static_cast<std::uint8_t>(*start) & long_form;
  if (size != long_form) return {start + 1, size};
  return {start + 1 + sizeof(std::uint64_t), load_unaligned<std::uint64_t>(start + 1)};
}

inline const char* end_of(const char* start) {
  const std::string_view text = read(start);
  return text.data() + text.size();
}

/// Returns the end of what it wrote.
inline char* write(char* out, std::string_view text, bool marked = false) {
  const bool is_long = text.size() >= long_form;
  *out++ = static_cast<char>((is_long ? long_form : text.size()) | (marked ? mark_bit : 0U));
  if (is_long) {
    store_unaligned<std::uint64_t>(out, text.size());
    out += sizeof(std::uint64_t);
  }
  return proto::short_copy(out, text);
}

}  // namespace strandkv::store::counted_text
