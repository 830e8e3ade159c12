#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

/// HyperLogLog as Redis stores it: the same hash, registers, encodings and estimates, so that values move both ways.
namespace strandkv::store::hyperloglog {

inline constexpr unsigned index_bits = 14;
inline constexpr std::size_t register_count = std::size_t{1} << index_bits;
inline constexpr unsigned register_bits = 6;

/// Unpacked, for merging and counting. Each value fits `register_bits`.
using register_array = std::array<std::uint8_t, register_count>;

/// What an element tells: the register at `index` is at least `rank`.
struct observation {
  std::size_t index = 0;
  std::uint8_t rank = 0;
};

observation observe(std::string_view element);

/// The number of different elements that were most likely observed.
std::uint64_t estimate(const register_array& registers);

}  // namespace strandkv::store::hyperloglog
