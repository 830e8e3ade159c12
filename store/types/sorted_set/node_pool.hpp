#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <vector>

#include "store/types/sorted_set/leaf_index.hpp"

namespace strandkv::store {

/// Nodes that are named by 32-bit numbers and never move.
template <class Node>
class node_pool {
 public:
  Node& operator[](tree_node_id id) { return (*pages_[id / page_nodes])[id % page_nodes]; }
  const Node& operator[](tree_node_id id) const { return (*pages_[id / page_nodes])[id % page_nodes]; }

  /// The most nodes that were ever in use at once.
  std::size_t capacity() const { return made_; }
  std::size_t heap_bytes() const {
    return pages_.size() * (sizeof(page) + sizeof(page*)) + free_.capacity() * sizeof(tree_node_id);
  }

  /// The node is new, or as it was released.
  tree_node_id acquire() {
    if (free_.empty()) {
      if (made_ % page_nodes == 0) pages_.push_back(std::make_unique<page>());
      return made_++;
    }
    const tree_node_id id = free_.back();
    free_.pop_back();
    return id;
  }
  void release(tree_node_id id) { free_.push_back(id); }

  /// As `collection::dismantle_some`.
  bool dismantle_some() {
    if (!pages_.empty()) pages_.pop_back();
    return !pages_.empty();
  }

 private:
  static constexpr std::size_t page_nodes = std::bit_floor(std::max<std::size_t>(512 / sizeof(Node), 1));
  using page = std::array<Node, page_nodes>;

  std::vector<std::unique_ptr<page>> pages_;
  tree_node_id made_ = 0;
  std::vector<tree_node_id> free_;
};

}  // namespace strandkv::store
