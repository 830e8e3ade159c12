#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "store/types/sorted_set/leaf_index.hpp"

namespace strandkv::store {

/// Nodes that are named by 32-bit numbers and never move.
template <class Node>
class node_pool {
 public:
  Node& operator[](tree_node_id id) { return nodes_[id]; }
  const Node& operator[](tree_node_id id) const { return nodes_[id]; }

  /// The most nodes that were ever in use at once.
  std::size_t capacity() const { return nodes_.size(); }
  std::size_t heap_bytes() const { return capacity() * sizeof(Node) + free_.capacity() * sizeof(tree_node_id); }

  /// The node is new, or as it was released.
  tree_node_id acquire() {
    if (free_.empty()) {
      nodes_.emplace_back();
      return static_cast<tree_node_id>(nodes_.size() - 1);
    }
    const tree_node_id id = free_.back();
    free_.pop_back();
    return id;
  }
  void release(tree_node_id id) { free_.push_back(id); }

 private:
  std::deque<Node> nodes_;
  std::vector<tree_node_id> free_;
};

}  // namespace strandkv::store
