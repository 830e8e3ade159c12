#include "store/platform/population_count.hpp"

#include <bit>
#include <cstddef>

#include "store/support/unaligned.hpp"

namespace strandkv::store::platform {
namespace {

std::uint64_t count_word_by_word(std::string_view bytes) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  const auto ones_in_word = [&](std::size_t index) {
    return std::popcount(load_unaligned<std::uint64_t>(&bytes[index * word]));
  };
  std::int64_t ones = 0;
  for (; bytes.size() >= 4 * word; bytes.remove_prefix(4 * word)) {
    ones += ones_in_word(0) + ones_in_word(1) + ones_in_word(2) + ones_in_word(3);
  }
  for (const char byte : bytes) ones += std::popcount(static_cast<unsigned char>(byte));
  return static_cast<std::uint64_t>(ones);
}

#if defined(__GNUC__) && defined(__x86_64__)
/// The same code, compiled again: POPCNT is not part of baseline x86-64.
[[gnu::target("popcnt"), gnu::flatten]] std::uint64_t count_with_popcnt(std::string_view bytes) {
  return count_word_by_word(bytes);
}
#endif

}  // namespace

std::uint64_t population_count(std::string_view bytes) {
#if defined(__GNUC__) && defined(__x86_64__)
  if (__builtin_cpu_supports("popcnt")) return count_with_popcnt(bytes);
#endif
  return count_word_by_word(bytes);
}

}  // namespace strandkv::store::platform
