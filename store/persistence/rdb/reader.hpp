#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <boost/endian/conversion.hpp>

#include "proto/byte_buffer.hpp"
#include "store/persistence/rdb/byte_source.hpp"
#include "store/persistence/rdb/format.hpp"

namespace strandkv::store::rdb {

/// Reads the numbers and strings that RDB is made of, and throws `format_error` for what is not one.
/// It allocates only for bytes that are really there. A view that it returns is valid until the next call.
class reader {
 public:
  /// Here, what `bytes` returns lasts as long as these do.
  explicit reader(std::string_view bytes) : window_{bytes}, size_{bytes.size()} {}
  /// It reads ahead of `offset`.
  explicit reader(byte_source& source) : source_{&source}, size_{source.size()} {}

  std::uint64_t offset() const { return window_offset_ + next_; }
  std::uint64_t remaining() const { return size_ - offset(); }
  bool at_end() const { return remaining() == 0; }

  std::string_view bytes(std::uint64_t count) {
    if (count > window_.size() - next_) refill(count);
    const std::string_view taken{window_.data() + next_, static_cast<std::size_t>(count)};
    next_ += taken.size();
    return taken;
  }
  std::uint8_t byte() { return static_cast<std::uint8_t>(bytes(1)[0]); }
  template <std::integral Integer>
  Integer little_endian() {
    return load<boost::endian::order::little, Integer>();
  }
  template <std::integral Integer>
  Integer big_endian() {
    return load<boost::endian::order::big, Integer>();
  }
  /// Little-endian, of one to eight bytes.
  std::int64_t signed_integer(std::size_t size);

  std::uint64_t length() { return length_after(byte()); }
  std::string_view string();
  /// A string that stays, in `into`. A long one is not held twice on its way there.
  std::string_view string(proto::byte_buffer& into);
  /// As `string(long_one)` if it is longer than `longest_view`, and otherwise as `string()`.
  std::string_view string(std::size_t longest_view, proto::byte_buffer& long_one);

  /// The CRC of all before `offset`.
  std::uint64_t checksum();
  void skip_checksum() { summing_ = false; }

 private:
  template <boost::endian::order Order, class Integer>
  Integer load() {
    const auto* const stored = reinterpret_cast<const unsigned char*>(bytes(sizeof(Integer)).data());
    return boost::endian::endian_load<Integer, sizeof(Integer), Order>(stored);
  }
  std::uint64_t length_after(std::uint8_t first);
  /// A string that is spelled as an integer, or compressed.
  std::string_view expand(std::uint8_t first);
  void decompress();
  void refill(std::uint64_t wanted);

  byte_source* source_ = nullptr;
  std::string_view window_;
  std::size_t next_ = 0;
  std::uint64_t window_offset_ = 0;
  std::uint64_t size_;
  proto::byte_buffer buffer_;
  proto::byte_buffer expanded_;
  bool summing_ = true;
  std::uint64_t crc_ = 0;
  /// How much of the window `crc_` covers.
  std::size_t summed_ = 0;
};

}  // namespace strandkv::store::rdb
