#pragma once

#include "store/persistence/files/file_system.hpp"
#include "store/persistence/rdb/byte_source.hpp"

namespace strandkv::store::rdb {

/// A file from its start. Throws `file_error`.
class file_source final : public byte_source {
 public:
  explicit file_source(file& opened) : file_{opened}, size_{opened.size()} {}

  std::uint64_t size() const override { return size_; }
  std::size_t read(std::span<char> into) override {
    const std::size_t count = file_.read_at(offset_, into);
    offset_ += count;
    return count;
  }

 private:
  file& file_;
  std::uint64_t size_;
  std::uint64_t offset_ = 0;
};

}  // namespace strandkv::store::rdb
