#include "proto/byte_buffer.hpp"

#include <algorithm>
#include <new>

namespace strandkv::proto {

void byte_buffer::insert(std::size_t offset, std::string_view bytes) {
  if (bytes.empty()) return;
  prepare(bytes.size());
  std::memmove(data() + offset + bytes.size(), data() + offset, size_ - offset);
  std::memcpy(data() + offset, bytes.data(), bytes.size());
  commit(bytes.size());
}

void byte_buffer::erase_front(std::size_t count) {
  size_ -= count;
  if (count > 0 && size_ > 0) std::memmove(data(), data() + count, size_);
}

void byte_buffer::set_capacity(std::size_t capacity) {
  capacity = std::max(capacity, size_);
  if (capacity == capacity_) return;
  if (capacity == 0) {
    data_.reset();
  } else {
    auto* moved = static_cast<char*>(std::realloc(data_.get(), capacity));
    if (moved == nullptr) throw std::bad_alloc{};
    static_cast<void>(data_.release());
    data_.reset(moved);
  }
  capacity_ = capacity;
}

void byte_buffer::grow(std::size_t count) { set_capacity(std::max(size_ + count, 2 * capacity_)); }

}  // namespace strandkv::proto
