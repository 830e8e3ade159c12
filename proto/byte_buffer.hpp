#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

namespace strandkv::proto {

/// Growable bytes. Unlike std::string, its spare room can be written in place and is never zeroed,
/// so untouched capacity costs no resident memory.
class byte_buffer {
 public:
  byte_buffer() = default;
  explicit byte_buffer(std::string_view bytes) { append(bytes); }
  byte_buffer(byte_buffer&& other) noexcept { swap(other); }
  byte_buffer& operator=(byte_buffer&& other) noexcept {
    byte_buffer{std::move(other)}.swap(*this);
    return *this;
  }
  ~byte_buffer() = default;

  char* data() { return data_.get(); }
  const char* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data(), size_}; }

  /// Room for at least `count` more bytes; `commit` makes those that were written part of the buffer.
  char* prepare(std::size_t count) {
    if (count > capacity_ - size_) grow(count);
    return data() + size_;
  }
  void commit(std::size_t count) { size_ += count; }
  void commit_to(const char* end) { size_ = static_cast<std::size_t>(end - data()); }

  void append(std::string_view bytes) {
    if (bytes.empty()) return;
    std::memcpy(prepare(bytes.size()), bytes.data(), bytes.size());
    commit(bytes.size());
  }
  void insert(std::size_t offset, std::string_view bytes);
  void erase_front(std::size_t count);
  void truncate(std::size_t size) { size_ = size; }
  void clear() { size_ = 0; }

  /// Sets the capacity to exactly `capacity`, or to the size if that is larger.
  void set_capacity(std::size_t capacity);

  void swap(byte_buffer& other) noexcept {
    data_.swap(other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  struct release {
    void operator()(char* bytes) const { std::free(bytes); }
  };

  void grow(std::size_t count);

  std::unique_ptr<char, release> data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace strandkv::proto
