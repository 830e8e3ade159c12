#include "store/persistence/rdb/packed_reader.hpp"

#include "store/persistence/rdb/listpack.hpp"

namespace strandkv::store::rdb {
namespace {

constexpr const char* damaged_packing = "a packed collection is damaged";
/// In a ziplist or zipmap, a length that does not fit below this follows it in four bytes.
constexpr std::uint8_t long_length_mark = 254;

}  // namespace

packed_reader::packed_reader(packing form, std::string_view bytes) : form_{form}, bytes_{bytes}, in_{bytes} {
  if (form == packing::intset) {
    integer_size_ = in_.little_endian<std::uint32_t>();
    announced_ = in_.little_endian<std::uint32_t>();
    require(integer_size_ == 2 || integer_size_ == 4 || integer_size_ == 8, damaged_packing);
  } else if (form == packing::zipmap) {
    if (const std::uint8_t pairs = in_.byte(); pairs < long_length_mark) announced_ = 2 * pairs;
  } else {
    require(in_.little_endian<std::uint32_t>() == bytes.size(), damaged_packing);
    const bool has_tail_offset = form == packing::ziplist;
    if (has_tail_offset) require(in_.little_endian<std::uint32_t>() < bytes.size(), damaged_packing);
    if (const auto count = in_.little_endian<std::uint16_t>(); count != listpack::unknown_count) announced_ = count;
  }
  look_for_end();
}

std::string_view packed_reader::text() {
  advance();
  if (!number_) return text_;
  digits_ = proto::number_text{*number_};
  return digits_;
}

std::int64_t packed_reader::integer() {
  advance();
  if (!number_) number_ = proto::parse_integer(text_);
  require(number_.has_value(), "a packed collection has text in the place of a number");
  return *number_;
}

void packed_reader::advance() {
  require(!at_end_, "a packed collection lacks elements");
  number_.reset();
  switch (form_) {
    case packing::listpack:
      read_listpack_entry();
      break;
    case packing::ziplist:
      read_ziplist_entry();
      break;
    case packing::intset:
      read_intset_entry();
      break;
    case packing::zipmap:
      read_zipmap_entry();
      break;
  }
  ++read_;
  look_for_end();
}

void packed_reader::look_for_end() {
  if (form_ != packing::intset) {
    require(!in_.at_end(), damaged_packing);
    if (static_cast<std::uint8_t>(bytes_[in_.offset()]) != listpack::end_mark) return;
    require(in_.remaining() == 1, damaged_packing);
  } else if (!in_.at_end()) {
    return;
  }
  require(announced_.value_or(read_) == read_, damaged_packing);
  at_end_ = true;
}

void packed_reader::read_listpack_entry() {
  const std::uint64_t start = in_.offset();
  const std::uint8_t tag = in_.byte();
  if (tag < listpack::short_text) {
    number_ = tag;
  } else if (tag < listpack::integer_13) {
    text_ = in_.bytes(tag & 0x3fU);
  } else if (tag < listpack::medium_text) {
    const int bits = (tag & 0x1f) << 8 | in_.byte();
    number_ = bits < 4096 ? bits : bits - 8192;
  } else if (tag < listpack::long_text) {
    text_ = in_.bytes((tag & 0x0fU) << 8U | in_.byte());
  } else if (tag == listpack::long_text) {
    text_ = in_.bytes(in_.little_endian<std::uint32_t>());
  } else {
    require(tag <= listpack::integer_64, damaged_packing);
    number_ = in_.signed_integer(tag == listpack::integer_64 ? 8U : tag - listpack::integer_16 + 2U);
  }
  const std::uint64_t size = in_.offset() - start;
  // Older servers put a zero before a size that just fills its bytes, such as 16383.
  if (bytes_.substr(in_.offset()).starts_with('\0')) in_.byte();
  std::uint64_t trailer = 0;
  for (const char digit : in_.bytes(listpack::trailer_size(size))) trailer = trailer << 7U | (digit & 0x7f);
  require(trailer == size, damaged_packing);
}

void packed_reader::read_ziplist_entry() {
  // The size of the entry before, which only a walk backwards needs.
  if (in_.byte() == long_length_mark) in_.bytes(4);
  const std::uint8_t tag = in_.byte();
  if (tag < 0x40) {
    text_ = in_.bytes(tag);
  } else if (tag < 0x80) {
    text_ = in_.bytes((tag & 0x3fU) << 8U | in_.byte());
  } else if (tag < 0xc0) {
    text_ = in_.bytes(in_.big_endian<std::uint32_t>());
  } else if (tag > 0xf0 && tag < 0xfe) {
    number_ = tag - 0xf1;
  } else {
    const std::size_t size = tag == 0xfe ? 1 : tag == 0xc0 ? 2 : tag == 0xf0 ? 3 : tag == 0xd0 ? 4 : 8;
    require(size < 8 || tag == 0xe0, damaged_packing);
    number_ = in_.signed_integer(size);
  }
}

void packed_reader::read_intset_entry() { number_ = in_.signed_integer(integer_size_); }

void packed_reader::read_zipmap_entry() {
  const std::uint8_t first = in_.byte();
  const std::uint32_t size = first == long_length_mark ? in_.little_endian<std::uint32_t>() : first;
  const bool is_value = read_ % 2 == 1;
  const std::uint8_t unused_room = is_value ? in_.byte() : 0;
  text_ = in_.bytes(size);
  in_.bytes(unused_room);
}

}  // namespace strandkv::store::rdb
