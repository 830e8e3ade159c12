#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "proto/byte_buffer.hpp"
#include "proto/shared_bytes.hpp"

namespace strandkv::proto {

/// Bytes on their way to a peer: small pieces are copied end to end, big ones are only referred to.
/// A buffer is first filled and then drained; it is not filled again until it is empty.
class output_buffer {
 public:
  /// A place between two appends.
  struct position {
    std::size_t copied = 0;
    std::size_t splices = 0;
  };

  std::size_t size() const { return copied_.size() + spliced_bytes_ - consumed_; }
  bool empty() const { return size() == 0; }
  std::size_t shared_size() const { return spliced_bytes_; }
  std::size_t capacity() const { return copied_.capacity(); }

  /// Where small pieces are appended.
  byte_buffer& tail() { return copied_; }
  /// Copies `bytes` if that is cheaper than sharing them.
  void append(const shared_bytes& bytes);

  position end() const { return {.copied = copied_.size(), .splices = splices_.size()}; }
  void insert(position where, std::string_view bytes);
  void truncate(position where);

  /// Fills `pieces` with the next bytes to send, and returns how many it filled.
  std::size_t peek(std::span<std::string_view> pieces) const;
  void consume(std::size_t count);
  /// Drains the buffer into a string.
  std::string take();
  /// Drops the bytes and keeps the room.
  void clear();

 private:
  /// Shared bytes that belong before offset `at` of the copied ones.
  struct splice {
    std::size_t at;
    boost::intrusive_ptr<const shared_bytes> bytes;
  };

  byte_buffer copied_;
  std::vector<splice> splices_;
  std::size_t spliced_bytes_ = 0;
  std::size_t consumed_ = 0;
  position next_;
  std::size_t consumed_of_splice_ = 0;
};

}  // namespace strandkv::proto
