#include "store/persistence/rdb/value_decoder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "store/persistence/rdb/element_source.hpp"
#include "store/types/hash/field_hash.hpp"
#include "store/types/list/list.hpp"
#include "store/types/set/member_set.hpp"
#include "store/types/sorted_set/sorted_set.hpp"

namespace strandkv::store::rdb {
namespace {

template <class Collection>
class item_decoder : public value_decoder {
 public:
  explicit item_decoder(item_layout layout) : elements_{layout} {}

  bool read_some(reader& in) final {
    constexpr int items_per_step = 128;
    if (!std::exchange(begun_, true)) begin(in);
    for (int step = 0; step < items_per_step; ++step) {
      if (!elements_.next_item(in)) return false;
      read_item(in);
    }
    return true;
  }
  std::unique_ptr<collection> take() final { return items_->size() == 0 ? nullptr : std::move(items_); }

 protected:
  virtual void begin(reader& in) { elements_.begin(in); }
  virtual void read_item(reader& in) = 0;

  element_source elements_;
  std::unique_ptr<Collection> items_ = std::make_unique<Collection>();

 private:
  bool begun_ = false;
};

class list_decoder final : public item_decoder<list> {
 public:
  using item_decoder::item_decoder;

 private:
  void read_item(reader& in) override { items_->push_back(elements_.text(in)); }
};

class set_decoder final : public item_decoder<member_set> {
 public:
  using item_decoder::item_decoder;

 private:
  void begin(reader& in) override { items_->reserve(elements_.begin(in)); }
  void read_item(reader& in) override { require(items_->add(elements_.text(in)), "a set has a member twice"); }
};

class sorted_set_decoder final : public item_decoder<sorted_set> {
 public:
  sorted_set_decoder(item_layout layout, type_code type) : item_decoder{layout}, type_{type} {}

 private:
  void begin(reader& in) override { items_->prepare_for(elements_.begin(in)); }
  void read_item(reader& in) override {
    member_ = elements_.text(in);
    std::optional<double> score = read_score(in);
    require(score && !std::isnan(*score), "a sorted set has a score that is not a number");
    require(items_->assign(member_, *score), "a sorted set has a member twice");
  }

  std::optional<double> read_score(reader& in) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (elements_.is_packed()) return proto::parse_double(elements_.text(in));
    if (type_ == type_code::zset) return std::bit_cast<double>(in.little_endian<std::uint64_t>());
    switch (const std::uint8_t size = in.byte()) {
      case 253:
        return std::nullopt;
      case 254:
        return infinity;
      case 255:
        return -infinity;
      default:
        return proto::parse_double(in.bytes(size));
    }
  }

  type_code type_;
  std::string member_;
};

enum class field_deadlines : std::uint8_t {
  none,
  /// Before the field, or after its value if packed. Zero for none.
  absolute,
  /// The hash starts with its earliest deadline, and those that are not packed count from just before that.
  after_earliest,
  /// After the value, in eight bytes. -1 for none.
  valkey,
};

class hash_decoder final : public item_decoder<field_hash> {
 public:
  explicit hash_decoder(item_layout layout, field_deadlines style = field_deadlines::none)
      : item_decoder{layout}, style_{style} {}

 private:
  static constexpr std::uint64_t latest_deadline = (std::uint64_t{1} << 48U) - 1;

  void begin(reader& in) override {
    if (style_ == field_deadlines::after_earliest) base_ = in.little_endian<std::uint64_t>() - 1;
    items_->reserve(elements_.begin(in));
  }

  void read_item(reader& in) override {
    const bool is_timed = style_ != field_deadlines::none;
    unix_ms deadline = never;
    if (is_timed && style_ != field_deadlines::valkey && !elements_.is_packed()) deadline = checked(in.length(), base_);
    name_ = elements_.text(in);
    std::string_view value = elements_.text(in);
    if (style_ == field_deadlines::valkey) {
      value = value_ = value;
      const auto stored = in.little_endian<std::int64_t>();
      if (stored != -1) deadline = std::clamp<unix_ms>(stored, 0, latest_deadline);
    } else if (is_timed && elements_.is_packed()) {
      value = value_ = value;
      deadline = checked(static_cast<std::uint64_t>(elements_.packed_integer()), 0);
    }
    require(items_->set(name_, value, deadline), "a hash has a field twice");
  }

  static unix_ms checked(std::uint64_t stored, std::uint64_t base) {
    if (stored == 0) return never;
    require(base + stored <= latest_deadline, "a field's deadline is out of range");
    return static_cast<unix_ms>(base + stored);
  }

  field_deadlines style_;
  std::uint64_t base_ = 0;
  std::string name_;
  std::string value_;
};

item_layout layout_of(type_code type) {
  using enum item_layout::shape;
  switch (type) {
    case type_code::hash_zipmap:
      return {packed, packing::zipmap};
    case type_code::set_intset:
      return {packed, packing::intset};
    case type_code::list_ziplist:
    case type_code::zset_ziplist:
    case type_code::hash_ziplist:
      return {packed, packing::ziplist};
    case type_code::set_listpack:
    case type_code::zset_listpack:
    case type_code::hash_listpack:
    case type_code::prerelease_hash_listpack_with_deadlines:
    case type_code::hash_listpack_with_deadlines:
      return {packed, packing::listpack};
    case type_code::list_of_ziplists:
      return {nodes, packing::ziplist};
    case type_code::list_of_listpacks:
      return {marked_nodes, packing::listpack};
    default:
      return {counted};
  }
}

[[noreturn]] void refuse_unknown(type_code type) {
  throw format_error{fmt::format("a value has the unknown type {}", static_cast<int>(type))};
}

}  // namespace

std::unique_ptr<value_decoder> decoder_for(type_code type, version written_in) {
  const item_layout layout = layout_of(type);
  if (written_in == version::valkey && type >= type_code::valkey_hash_with_deadlines) {
    if (type != type_code::valkey_hash_with_deadlines) refuse_unknown(type);
    return std::make_unique<hash_decoder>(layout, field_deadlines::valkey);
  }
  switch (type) {
    case type_code::list:
    case type_code::list_ziplist:
    case type_code::list_of_ziplists:
    case type_code::list_of_listpacks:
      return std::make_unique<list_decoder>(layout);
    case type_code::set:
    case type_code::set_intset:
    case type_code::set_listpack:
      return std::make_unique<set_decoder>(layout);
    case type_code::zset:
    case type_code::zset_text_scores:
    case type_code::zset_ziplist:
    case type_code::zset_listpack:
      return std::make_unique<sorted_set_decoder>(layout, type);
    case type_code::hash:
    case type_code::hash_zipmap:
    case type_code::hash_ziplist:
    case type_code::hash_listpack:
      return std::make_unique<hash_decoder>(layout);
    case type_code::prerelease_hash_with_deadlines:
    case type_code::prerelease_hash_listpack_with_deadlines:
      return std::make_unique<hash_decoder>(layout, field_deadlines::absolute);
    case type_code::hash_with_deadlines:
    case type_code::hash_listpack_with_deadlines:
      return std::make_unique<hash_decoder>(layout, field_deadlines::after_earliest);
    case type_code::stream:
    case type_code::stream_with_counters:
    case type_code::stream_with_activity:
    case type_code::stream_with_producers:
    case type_code::stream_with_released_entries:
      return stream_decoder_for(type);
    case type_code::prerelease_module:
    case type_code::module:
      throw format_error{"a value has the type of a module, such as a vector set, which is not supported"};
    case type_code::array:
      throw format_error{"a value is an array, which is not supported"};
    default:
      refuse_unknown(type);
  }
}

}  // namespace strandkv::store::rdb
