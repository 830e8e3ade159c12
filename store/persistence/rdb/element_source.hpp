#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "store/persistence/rdb/packed_reader.hpp"

namespace strandkv::store::rdb {

/// How the items of a collection lie in the file. An item is one element, or a few that belong together.
struct item_layout {
  enum class shape : std::uint8_t {
    /// A count, and the items.
    counted,
    /// One packed string.
    packed,
    /// A count, and that many packed strings.
    nodes,
    /// The same, but each node says whether it is packed or a single item.
    marked_nodes,
  };

  shape outline = shape::counted;
  packing form = packing::listpack;
};

/// Gives a collection's elements, whichever layout they have.
class element_source {
 public:
  explicit element_source(item_layout layout) : layout_{layout} {}

  /// Call it first. It returns how many items are worth making room for.
  std::uint64_t begin(reader& in) {
    constexpr std::uint64_t usual_least_item_size = 4;
    left_ = layout_.outline == item_layout::shape::packed ? 1 : in.length();
    return layout_.outline == item_layout::shape::counted ? std::min(left_, in.remaining() / usual_least_item_size) : 0;
  }

  /// Whether there is another item.
  bool next_item(reader& in) {
    while (!packed_ || packed_->at_end()) {
      packed_.reset();
      if (left_ == 0) return false;
      --left_;
      if (starts_plain_item(in)) return true;
      packed_.emplace(layout_.form, in.string());
    }
    return true;
  }

  bool is_packed() const { return packed_.has_value(); }
  /// The item's next element, until the next call.
  std::string_view text(reader& in) { return packed_ ? packed_->text() : in.string(); }
  std::int64_t packed_integer() { return packed_->integer(); }

 private:
  bool starts_plain_item(reader& in) const {
    if (layout_.outline != item_layout::shape::marked_nodes) return layout_.outline == item_layout::shape::counted;
    const std::uint64_t mark = in.length();
    require(mark == 1 || mark == 2, "a node of a list is of an unknown kind");
    return mark == 1;
  }

  item_layout layout_;
  std::uint64_t left_ = 0;
  std::optional<packed_reader> packed_;
};

}  // namespace strandkv::store::rdb
