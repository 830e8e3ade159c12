#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

#include "store/platform/cpu.hpp"

namespace strandkv::store {

/// The memory of the strings that were dropped last, for the next that are made. It is still in the processor's cache,
/// while the allocator goes through its pages in turn and so hands out blocks that have long left it.
///
/// Every `size` is an `allocated_size`.
class spare_blocks {
 public:
  spare_blocks() = default;
  spare_blocks(const spare_blocks&) = delete;
  spare_blocks& operator=(const spare_blocks&) = delete;
  ~spare_blocks() { release(); }

  void* allocate(std::size_t size) {
    if (size > largest || last_of(size) == nullptr) return ::operator new(size);
    bytes_ -= size;
    return std::exchange(last_of(size), last_of(size)->earlier);
  }

  void free(void* block, std::size_t size) {
    if (size > largest || bytes_ + size > most_bytes || !keeps_) return ::operator delete(block);
    bytes_ += size;
    last_of(size) = new (block) spare{last_of(size)};
    // Only its key may have been read.
    platform::prefetch(block, size);
  }

  /// While pages go back to the system, each spare could be the last of its page, and `release` would take long.
  void set_keeping(bool keeps) {
    keeps_ = keeps;
    release();
  }

  /// Gives all back to the allocator.
  void release() {
    for (spare*& last : last_) {
      while (last != nullptr) ::operator delete(std::exchange(last, last->earlier));
    }
    bytes_ = 0;
  }

 private:
  static constexpr std::size_t step = 16;
  static constexpr std::size_t largest = 512;
  static constexpr std::size_t most_bytes = 64UZ * 1024;

  struct spare {
    spare* earlier;
  };

  spare*& last_of(std::size_t size) { return last_[size / step - 1]; }

  std::array<spare*, largest / step> last_{};
  std::size_t bytes_ = 0;
  bool keeps_ = true;
};

}  // namespace strandkv::store
