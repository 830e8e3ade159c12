#include "store/persistence/rdb/crc64.hpp"

#include <array>
#include <cstddef>

#include <boost/endian/conversion.hpp>

#include "store/platform/carryless_fold.hpp"

namespace strandkv::store::rdb {
namespace {

// A CRC is a polynomial over GF(2). Here its top bit is the coefficient of x^0.
constexpr std::uint64_t polynomial = 0x95ac9329ac4bc9b5;
constexpr std::uint64_t polynomial_one = std::uint64_t{1} << 63U;

constexpr std::uint64_t times_x(std::uint64_t value) { return (value >> 1U) ^ ((value & 1U) != 0 ? polynomial : 0); }

constexpr std::uint64_t product(std::uint64_t left, std::uint64_t right) {
  std::uint64_t sum = 0;
  for (; left != 0; left <<= 1U, right = times_x(right)) {
    if ((left & polynomial_one) != 0) sum ^= right;
  }
  return sum;
}

constexpr std::uint64_t power_of_x(std::size_t exponent) {
  std::uint64_t power = polynomial_one;
  for (; exponent > 0; --exponent) power = times_x(power);
  return power;
}

/// `[n][byte]` is the CRC of that byte followed by n zeros, so that 16 bytes take 16 independent look-ups.
constexpr auto crc_tables = [] {
  std::array<std::array<std::uint64_t, 256>, 16> tables{};
  for (std::size_t byte = 0; byte < 256; ++byte) {
    std::uint64_t crc = byte;
    for (int bit = 0; bit < 8; ++bit) crc = times_x(crc);
    tables[0][byte] = crc;
  }
  for (std::size_t zeros = 1; zeros < tables.size(); ++zeros) {
    for (std::size_t byte = 0; byte < 256; ++byte) {
      const std::uint64_t shorter = tables[zeros - 1][byte];
      tables[zeros][byte] = (shorter >> 8U) ^ tables[0][shorter & 0xffU];
    }
  }
  return tables;
}();

template <std::size_t Zeros>
std::uint64_t crc_of_word(std::uint64_t word) {
  const auto part = [word](std::size_t byte) { return crc_tables[Zeros + 7 - byte][(word >> (8 * byte)) & 0xffU]; };
  return ((part(0) ^ part(1)) ^ (part(2) ^ part(3))) ^ ((part(4) ^ part(5)) ^ (part(6) ^ part(7)));
}

std::uint64_t crc_by_tables(std::string_view bytes, std::uint64_t crc) {
  const auto* next = reinterpret_cast<const unsigned char*>(bytes.data());
  std::size_t left = bytes.size();
  for (; left >= 16; left -= 16, next += 16) {
    crc = crc_of_word<0>(boost::endian::load_little_u64(next + 8)) ^
          crc_of_word<8>(boost::endian::load_little_u64(next) ^ crc);
  }
  for (; left > 0; --left, ++next) crc = (crc >> 8U) ^ crc_tables[0][(crc ^ *next) & 0xffU];
  return crc;
}

}  // namespace

std::uint64_t crc64(std::string_view bytes, std::uint64_t crc) {
  constexpr std::size_t block_size = sizeof(platform::fold_block);
  if (bytes.size() < 2 * block_size) return crc_by_tables(bytes, crc);
  // These move 16 bytes on by a block without changing the CRC. The multiplication itself adds a factor of x.
  constexpr std::array factors{power_of_x(8 * block_size + 64 - 1), power_of_x(8 * block_size - 1)};
  platform::fold_block folded{};
  bytes.remove_prefix(bytes.copy(folded.data(), block_size));
  auto* const start = reinterpret_cast<unsigned char*>(folded.data());
  boost::endian::store_little_u64(start, boost::endian::load_little_u64(start) ^ crc);
  bytes.remove_prefix(platform::fold_blocks(folded, bytes, factors));
  return crc_by_tables(bytes, crc_by_tables({folded.data(), block_size}, 0));
}

std::uint64_t crc64_after_zeros(std::uint64_t crc, std::uint64_t count) {
  for (std::uint64_t power = polynomial_one >> 8U; count != 0; count >>= 1U, power = product(power, power)) {
    if ((count & 1U) != 0) crc = product(crc, power);
  }
  return crc;
}

}  // namespace strandkv::store::rdb
