#pragma once

#include <algorithm>
#include <cstdint>

namespace strandkv::store {

/// The positions from `begin` up to, but not including, `end`.
struct position_range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool empty() const { return begin == end; }
};

/// The first and last byte or bit of a string, as a client gives them: counted from the end if negative.
struct inclusive_indices {
  std::int64_t first = 0;
  std::int64_t last = -1;

  /// Unlike in a list, an index before the start means the first position, even as the range's end.
  position_range within(std::uint64_t size) const {
    const auto position = [size](std::int64_t index) {
      return static_cast<std::uint64_t>(
          index >= 0 ? index : std::max<std::int64_t>(0, index + static_cast<std::int64_t>(size)));
    };
    const std::uint64_t end = std::min(position(last) + 1, size);
    return {.begin = std::min(position(first), end), .end = end};
  }

  /// Such a range is empty to GETRANGE and BITCOUNT, even if both ends lie before the start.
  bool is_reversed_from_end() const { return first < 0 && first > last; }
};

}  // namespace strandkv::store
