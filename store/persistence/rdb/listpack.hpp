#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "store/persistence/rdb/writer.hpp"

namespace strandkv::store::rdb {

/// A listpack is its size, its count, its entries and an end mark. An entry is a tag, some data and the size of those
/// two, which is for walking backwards.
namespace listpack {

inline constexpr std::uint8_t short_text = 0x80;
inline constexpr std::uint8_t integer_13 = 0xc0;
inline constexpr std::uint8_t medium_text = 0xe0;
inline constexpr std::uint8_t long_text = 0xf0;
inline constexpr std::uint8_t integer_16 = 0xf1;
inline constexpr std::uint8_t integer_24 = 0xf2;
inline constexpr std::uint8_t integer_32 = 0xf3;
inline constexpr std::uint8_t integer_64 = 0xf4;
inline constexpr std::uint8_t end_mark = 0xff;
inline constexpr std::uint16_t unknown_count = 0xffff;

/// Seven bits to a byte.
constexpr std::size_t trailer_size(std::uint64_t entry_size) {
  return static_cast<std::size_t>(std::bit_width(entry_size) + 6) / 7;
}

}  // namespace listpack

class listpack_writer {
 public:
  void integer(std::int64_t value);
  void text(std::string_view value);
  /// Writes the listpack as a string.
  void finish(writer& out) const;

 private:
  void end_entry(std::size_t start);

  writer entries_;
  std::size_t count_ = 0;
};

}  // namespace strandkv::store::rdb
