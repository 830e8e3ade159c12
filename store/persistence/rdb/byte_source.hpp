#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace strandkv::store::rdb {

/// Bytes that are read once, from first to last.
class byte_source {
 public:
  virtual ~byte_source() = default;

  /// How many there are in all. No length in the data is believed beyond it.
  virtual std::uint64_t size() const = 0;
  /// Fills some of `into` and returns how much; zero only at the end. What it throws passes through its reader.
  virtual std::size_t read(std::span<char> into) = 0;
};

}  // namespace strandkv::store::rdb
