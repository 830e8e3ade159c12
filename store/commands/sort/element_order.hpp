#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "store/commands/sort/key_pattern.hpp"
#include "store/types/set/member_set.hpp"

namespace strandkv::store {

enum class sort_key : std::uint8_t { number, bytes, none };

struct sort_order {
  sort_key key = sort_key::number;
  /// Where each element's sort key is, if it is not the element itself.
  std::optional<key_pattern> by;
  bool descending = false;
  std::int64_t offset = 0;
  /// Negative for all the rest.
  std::int64_t count = -1;
};

/// The part of a list, set or sorted set that SORT answers with, in order.
class ordered_elements {
 public:
  ordered_elements() = default;
  ordered_elements(const ordered_elements&) = delete;
  ordered_elements& operator=(const ordered_elements&) = delete;
  ~ordered_elements() = default;

  /// False if a sort key that is to be a number is none.
  bool select(const collection& source, const sort_order& order, pattern_reader& patterns);

  /// They last until the source changes.
  const std::vector<std::string_view>& views() const { return views_; }

 private:
  void collect(const collection& source, std::size_t first, std::size_t count, bool backwards);

  std::vector<std::string_view> views_;
  /// A set has no bytes to view for the members that it stores as numbers.
  std::vector<set_member> set_members_;
};

}  // namespace strandkv::store
