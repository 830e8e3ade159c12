#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace strandkv::store::platform {

using fold_block = std::array<char, 64>;

/// The quick part of a reflected 64-bit CRC, by carry-less multiplication. For each block of `bytes`, the halves of
/// each 16 bytes of `folded` are multiplied by the two `factors`, and added to each other and to the block.
/// It takes as many whole blocks as this processor can, perhaps none, and returns their length.
std::size_t fold_blocks(fold_block& folded, std::string_view bytes, std::array<std::uint64_t, 2> factors);

}  // namespace strandkv::store::platform
