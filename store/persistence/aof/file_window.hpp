#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "proto/byte_buffer.hpp"
#include "store/persistence/files/file_system.hpp"

namespace strandkv::store::aof {

/// A buffered view of a file that is read mostly forwards.
class file_window {
 public:
  static constexpr std::uint64_t usual_length = std::uint64_t{256} * 1024;

  /// What lies beyond `end` is never shown.
  file_window(file& source, std::uint64_t end) : source_{source}, end_{end} {}

  std::uint64_t end() const { return end_; }

  /// The bytes from `offset` on: at least `length`, or all up to the end. Valid until the next call.
  std::string_view at(std::uint64_t offset, std::uint64_t length) {
    const std::uint64_t left = end_ - std::min(offset, end_);
    if (offset < start_ || offset + std::min(length, left) > start_ + bytes_.size()) {
      const auto wanted = static_cast<std::size_t>(std::min(std::max(length, usual_length), left));
      start_ = offset;
      bytes_.clear();
      bytes_.commit(source_.read_at(offset, {bytes_.prepare(wanted), wanted}));
      if (bytes_.size() < wanted) end_ = offset + bytes_.size();
    }
    return bytes_.view().substr(static_cast<std::size_t>(offset - start_));
  }

 private:
  file& source_;
  std::uint64_t end_;
  std::uint64_t start_ = 0;
  proto::byte_buffer bytes_;
};

}  // namespace strandkv::store::aof
