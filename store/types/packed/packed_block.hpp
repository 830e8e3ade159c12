#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "store/support/allocation.hpp"
#include "store/support/clock.hpp"

namespace strandkv::store {

/// The elements of a small collection in one allocation, behind one pointer. Its capacity is not stored: it is always
/// the allocator's size class for the bytes in use, so growing within a class costs nothing and none is wasted.
class packed_block {
 public:
  /// What the bytes are: entries back to back, a sorted array, or the address of a table.
  enum class content : std::uint8_t { entries, integers, table };

  struct header {
    unix_ms earliest_deadline = never;
    std::uint32_t size = 0;
    std::uint16_t count = 0;
    content holds = content::entries;
  };

  packed_block() = default;
  /// The bytes are left for the caller to write.
  packed_block(content holds, std::size_t count, std::size_t size);
  packed_block copy() const;

  bool holds(content wanted) const { return head_ != nullptr && head_->holds == wanted; }
  std::size_t count() const { return head_ != nullptr ? head_->count : 0; }
  /// In bytes.
  std::size_t size() const { return head_ != nullptr ? head_->size : 0; }
  char* data() const { return head_ != nullptr ? reinterpret_cast<char*>(head_.get() + 1) : nullptr; }
  std::size_t heap_bytes() const { return head_ != nullptr ? capacity_for(size()) : 0; }
  /// For prefetching: it reads nothing.
  const void* address() const { return head_.get(); }

  unix_ms earliest_deadline() const { return head_ != nullptr ? head_->earliest_deadline : never; }
  void set_earliest_deadline(unix_ms deadline) { head_->earliest_deadline = deadline; }

  /// Replaces the element of `old_size` bytes at `offset` by room for one of `new_size`, which it returns.
  /// A size of zero stands for no element.
  char* splice(std::size_t offset, std::size_t old_size, std::size_t new_size);

 private:
  struct release {
    void operator()(header* head) const { ::operator delete(head); }
  };
  using header_ptr = std::unique_ptr<header, release>;

  static std::size_t capacity_for(std::size_t size) { return allocated_size(sizeof(header) + size); }
  static header_ptr allocate(const header& head);

  header_ptr head_;
};

}  // namespace strandkv::store
