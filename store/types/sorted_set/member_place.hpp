#pragma once

#include <cstddef>
#include <cstdint>

#include "store/types/sorted_set/member_block.hpp"

namespace strandkv::store {

/// Where a member of a sorted set lies, until the set next changes.
struct member_place {
  const member_block* block;
  std::size_t index;
  /// In a large set, the leaf that has the block.
  std::uint32_t leaf = 0;

  double score() const { return block->score_at(index); }
  scored_member item() const { return (*block)[index]; }
};

}  // namespace strandkv::store
