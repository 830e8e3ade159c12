#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

/// Any string is a bitmap. Bit 0 is the highest bit of its first byte.
namespace strandkv::store::bitmap {

constexpr std::uint64_t bytes_for(std::uint64_t bits) { return (bits + 7) / 8; }

/// Up to 64 bits, the first as the most significant. Those past the end read as zero.
std::uint64_t read_bits(std::string_view bytes, std::uint64_t offset, unsigned width);
/// Writes the low `width` bits of `value`, which must lie within `bytes`.
void write_bits(std::span<char> bytes, std::uint64_t offset, unsigned width, std::uint64_t value);

// These look at the bits from `begin` up to, but not including, `end`, which must lie within `bytes`.
std::uint64_t count_ones(std::string_view bytes, std::uint64_t begin, std::uint64_t end);
std::optional<std::uint64_t> find_bit(std::string_view bytes, std::uint64_t begin, std::uint64_t end, bool wanted);

}  // namespace strandkv::store::bitmap
