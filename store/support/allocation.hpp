#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

namespace strandkv::store {

/// What an allocator sets aside for a request of `size` bytes: steps of 16, and then four sizes per doubling.
/// Memory is counted by this model rather than asked of the allocator, which belongs to the host.
constexpr std::size_t allocated_size(std::size_t size) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t largest_size_class = std::size_t{128} * 1024;
  const std::size_t step = size > largest_size_class ? page : std::max<std::size_t>(16, std::bit_floor(size) / 4);
  return (size + step - 1) & ~(step - 1);
}

}  // namespace strandkv::store
