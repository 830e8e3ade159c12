#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "store/support/allocation.hpp"

namespace strandkv::store {

/// The memory of one element of a `std::map`.
template <class Map>
inline constexpr std::size_t tree_node_bytes = allocated_size(4 * sizeof(void*) + sizeof(typename Map::value_type));

/// The memory that a `std::string` of this text takes outside itself.
constexpr std::size_t string_heap_bytes(std::string_view text) {
  constexpr std::size_t longest_inline_string = 15;
  return text.size() > longest_inline_string ? allocated_size(text.size() + 1) : 0;
}

}  // namespace strandkv::store
