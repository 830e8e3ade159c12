#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace strandkv::store {

/// Bytes that are next to each other in both strings.
struct common_run {
  std::size_t in_first = 0;
  std::size_t in_second = 0;
  std::size_t length = 0;
};

/// A longest common subsequence, its last run first. Of several, it is the one that Redis picks.
/// It takes one bit of memory for each pair of positions, and one step for each 64 pairs.
std::vector<common_run> longest_common_subsequence(std::string_view first, std::string_view second);

}  // namespace strandkv::store
