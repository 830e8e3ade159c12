#include "store/persistence/rdb/listpack.hpp"

#include <algorithm>
#include <utility>

namespace strandkv::store::rdb {

void listpack_writer::integer(std::int64_t value) {
  const std::size_t start = entries_.size();
  if (value >= 0 && value < listpack::short_text) {
    entries_.byte(static_cast<std::uint8_t>(value));
  } else if (value >= -4096 && value < 4096) {
    entries_.big_endian(static_cast<std::uint16_t>(listpack::integer_13 << 8U | (value & 0x1fff)));
  } else if (std::in_range<std::int32_t>(value)) {
    entries_.byte(listpack::integer_32);
    entries_.little_endian(static_cast<std::int32_t>(value));
  } else {
    entries_.byte(listpack::integer_64);
    entries_.little_endian(value);
  }
  end_entry(start);
}

void listpack_writer::text(std::string_view value) {
  const std::size_t start = entries_.size();
  if (value.size() < 64) {
    entries_.byte(static_cast<std::uint8_t>(listpack::short_text | value.size()));
  } else if (value.size() < 4096) {
    entries_.big_endian(static_cast<std::uint16_t>(listpack::medium_text << 8U | value.size()));
  } else {
    entries_.byte(listpack::long_text);
    entries_.little_endian(static_cast<std::uint32_t>(value.size()));
  }
  entries_.bytes(value);
  end_entry(start);
}

void listpack_writer::end_entry(std::size_t start) {
  const std::uint64_t size = entries_.size() - start;
  const std::size_t digits = listpack::trailer_size(size);
  for (std::size_t left = digits; left > 0; --left) {
    entries_.byte(static_cast<std::uint8_t>((size >> (7 * (left - 1)) & 0x7fU) | (left == digits ? 0U : 0x80U)));
  }
  ++count_;
}

void listpack_writer::finish(writer& out) const {
  constexpr std::size_t framing = 7;
  writer whole;
  whole.reserve(entries_.size() + framing);
  whole.little_endian(static_cast<std::uint32_t>(entries_.size() + framing));
  whole.little_endian(static_cast<std::uint16_t>(std::min<std::size_t>(count_, listpack::unknown_count)));
  whole.bytes(entries_.view());
  whole.byte(listpack::end_mark);
  out.string(whole.view());
}

}  // namespace strandkv::store::rdb
