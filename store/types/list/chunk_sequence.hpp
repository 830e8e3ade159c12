#pragma once

#include <cstddef>
#include <deque>
#include <memory>

#include "store/types/list/list_chunk.hpp"

namespace strandkv::store {

/// A list's chunks and their totals. There is always at least one, and a single one needs no directory.
class chunk_sequence {
 public:
  chunk_sequence() = default;
  chunk_sequence(const chunk_sequence& other);
  chunk_sequence& operator=(const chunk_sequence&) = delete;
  ~chunk_sequence() = default;

  std::size_t size() const { return many_ ? many_->chunks.size() : 1; }
  std::size_t elements() const { return many_ ? many_->elements : only_.count(); }
  std::size_t heap_bytes() const {
    if (!many_) return only_.capacity();
    constexpr std::size_t directory_overhead = 768;
    return directory_overhead + many_->chunks.size() * sizeof(list_chunk) + many_->capacity;
  }
  const list_chunk& operator[](std::size_t index) const { return many_ ? many_->chunks[index] : only_; }

  /// Calls `change(list_chunk&)`, and keeps the totals right.
  template <class Change>
  void edit(std::size_t index, const Change& change) {
    if (!many_) return change(only_);
    list_chunk& chunk = many_->chunks[index];
    many_->discount(chunk);
    change(chunk);
    many_->count(chunk);
  }
  void insert(std::size_t index, list_chunk chunk);
  /// Removes the chunks in [first, last). Removing all leaves an empty one.
  void erase(std::size_t first, std::size_t last);
  /// Joins the neighbours in [first, last) that fit into one chunk, and removes the empty ones.
  void compact(std::size_t first, std::size_t last);

 private:
  struct directory {
    void count(const list_chunk& chunk) {
      elements += chunk.count();
      capacity += chunk.capacity();
    }
    void discount(const list_chunk& chunk) {
      elements -= chunk.count();
      capacity -= chunk.capacity();
    }

    std::deque<list_chunk> chunks;
    std::size_t elements = 0;
    std::size_t capacity = 0;
  };

  list_chunk only_;
  std::unique_ptr<directory> many_;
};

}  // namespace strandkv::store
