#include "store/types/packed/packed_block.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace strandkv::store {

packed_block::packed_block(content holds, std::size_t count, std::size_t size)
    : head_{allocate(
          {.size = static_cast<std::uint32_t>(size), .count = static_cast<std::uint16_t>(count), .holds = holds})} {}

packed_block::header_ptr packed_block::allocate(const header& head) {
  return header_ptr{new (::operator new(capacity_for(head.size))) header{head}};
}

packed_block packed_block::copy() const {
  packed_block twin;
  if (head_ == nullptr) return twin;
  twin.head_ = allocate(*head_);
  std::copy_n(data(), size(), twin.data());
  return twin;
}

char* packed_block::splice(std::size_t offset, std::size_t old_size, std::size_t new_size) {
  header changed = head_ != nullptr ? *head_ : header{};
  const std::size_t tail_size = changed.size - offset - old_size;
  changed.size = static_cast<std::uint32_t>(offset + new_size + tail_size);
  if (old_size == 0) ++changed.count;
  if (new_size == 0) --changed.count;

  const char* const old_bytes = data();
  header_ptr old_head;
  if (capacity_for(changed.size) == heap_bytes()) {
    *head_ = changed;
  } else {
    old_head = std::exchange(head_, allocate(changed));
    std::copy_n(old_bytes, offset, data());
  }
  if (tail_size > 0) std::memmove(data() + offset + new_size, old_bytes + offset + old_size, tail_size);
  return data() + offset;
}

}  // namespace strandkv::store
