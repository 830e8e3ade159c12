#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "store/persistence/rdb/byte_source.hpp"

namespace strandkv::test {

/// Gives at most `piece_size` bytes at a time.
class string_source final : public store::rdb::byte_source {
 public:
  explicit string_source(std::string_view bytes, std::size_t piece_size = std::string_view::npos)
      : bytes_{bytes}, piece_size_{piece_size} {}

  std::uint64_t size() const override { return bytes_.size(); }
  std::size_t read(std::span<char> into) override {
    const std::size_t count = bytes_.copy(into.data(), std::min(into.size(), piece_size_), offset_);
    offset_ += count;
    return count;
  }

 private:
  std::string_view bytes_;
  std::size_t piece_size_;
  std::size_t offset_ = 0;
};

}  // namespace strandkv::test
