#pragma once

#include <cstdint>
#include <string_view>

#include "store/dispatch/arg_reader.hpp"
#include "store/types/sorted_set/sorted_set.hpp"

namespace strandkv::store {

enum class range_kind : std::uint8_t { rank, score, lex };

/// The two ends of a range, as a command gives them. Whatever their kind, they come down to ranks.
class member_range {
 public:
  /// In descending order, `start` is the high end, and ranks count from there.
  member_range(arg_reader& args, range_kind kind, rank_order order, std::string_view start, std::string_view stop);

  rank_range ranks_in(const sorted_set& set) const;

 private:
  range_kind kind_;
  rank_order order_;
  std::int64_t start_ = 0;
  std::int64_t stop_ = 0;
  order_boundary low_;
  order_boundary high_;
};

/// At most `count` of `ranks`, after passing `offset` of them in `order`.
rank_range page_of(rank_range ranks, rank_order order, std::size_t offset, std::size_t count);

}  // namespace strandkv::store
