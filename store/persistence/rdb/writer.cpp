#include "store/persistence/rdb/writer.hpp"

#include <optional>
#include <utility>

#include <lzf.h>

#include "proto/numbers.hpp"

namespace strandkv::store::rdb {

void writer::length(std::uint64_t value) {
  if (value < prefix::length_14) return byte(static_cast<std::uint8_t>(value));
  if (value < 1U << 14U) return big_endian(static_cast<std::uint16_t>(value | prefix::length_14 << 8U));
  if (std::in_range<std::uint32_t>(value)) {
    byte(prefix::length_32);
    return big_endian(static_cast<std::uint32_t>(value));
  }
  byte(prefix::length_64);
  big_endian(value);
}

void writer::string(std::string_view text) {
  constexpr std::size_t longest_integer = 11;
  constexpr std::size_t shortest_compressed = 21;
  if (text.size() <= longest_integer && write_as_integer(text)) return;
  const std::size_t start = size();
  length(text.size());
  bytes(text);
  if (text.size() >= shortest_compressed && text.size() <= longest_compressed) {
    compressible_.push_back({.start = start, .end = size(), .text_size = text.size()});
  }
}

bool writer::write_as_integer(std::string_view text) {
  std::optional<std::int64_t> number = proto::parse_integer(text);
  const auto write_if_it_fits = [&]<class Integer>(std::uint8_t first, Integer narrow) {
    if (narrow != *number) return false;
    byte(first);
    little_endian(narrow);
    return true;
  };
  return number && (write_if_it_fits(prefix::integer_8, static_cast<std::int8_t>(*number)) ||
                    write_if_it_fits(prefix::integer_16, static_cast<std::int16_t>(*number)) ||
                    write_if_it_fits(prefix::integer_32, static_cast<std::int32_t>(*number)));
}

void writer::compress() {
  // The prefix and the second length take up to six bytes.
  constexpr std::size_t least_saving = 6;
  writer result;
  proto::byte_buffer packed;
  std::size_t copied = 0;
  for (const written_string& each : std::exchange(compressible_, {})) {
    const std::size_t room = each.text_size - least_saving;
    const unsigned packed_size =
        lzf_compress(bytes_.data() + each.end - each.text_size, static_cast<unsigned>(each.text_size),
                     packed.prepare(room), static_cast<unsigned>(room));
    if (packed_size == 0) continue;
    result.bytes(view().substr(copied, each.start - copied));
    result.byte(prefix::compressed);
    result.length(packed_size);
    result.length(each.text_size);
    result.bytes({packed.data(), packed_size});
    copied = each.end;
  }
  if (copied == 0) return;
  result.bytes(view().substr(copied));
  bytes_ = std::move(result.bytes_);
}

}  // namespace strandkv::store::rdb
