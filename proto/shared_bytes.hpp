#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>
#include <utility>

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include "proto/byte_buffer.hpp"

namespace strandkv::proto {

/// Bytes with several readers: a big value and the replies that carry it, or a message and its subscribers.
/// Only a sole owner may change them. The count is intrusive so that a stored key holds them in one word.
class shared_bytes {
 public:
  /// The buffer's bytes before `start` are no part of them.
  explicit shared_bytes(byte_buffer bytes, std::size_t start = 0) : bytes_{std::move(bytes)}, start_{start} {}

  std::string_view view() const { return {bytes_.data() + start_, bytes_.size() - start_}; }
  std::size_t start() const { return start_; }
  const byte_buffer& buffer() const { return bytes_; }
  byte_buffer& buffer() { return bytes_; }
  bool has_one_owner() const { return owners_.load(std::memory_order_acquire) == 1; }

 private:
  friend void intrusive_ptr_add_ref(const shared_bytes* self) { self->owners_.fetch_add(1, std::memory_order_relaxed); }
  friend void intrusive_ptr_release(const shared_bytes* self) {
    if (self->owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete self;
  }

  byte_buffer bytes_;
  std::size_t start_;
  mutable std::atomic<std::size_t> owners_{0};
};

using shared_bytes_ptr = boost::intrusive_ptr<shared_bytes>;

inline shared_bytes_ptr share(byte_buffer bytes, std::size_t start = 0) {
  return {new shared_bytes{std::move(bytes), start}};
}

}  // namespace strandkv::proto
