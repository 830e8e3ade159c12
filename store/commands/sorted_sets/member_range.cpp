#include "store/commands/sorted_sets/member_range.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

namespace strandkv::store {
namespace {

/// Redis takes more as a bound than as a score: an empty text, leading spaces, overflow and a tail after a zero byte.
std::optional<double> parse_score_bound(std::string_view text) {
  if (const std::optional<double> score = proto::parse_double(text)) return score;
  const std::string terminated{text};
  char* end = nullptr;
  const double score = std::strtod(terminated.c_str(), &end);
  return *end == '\0' && !std::isnan(score) ? std::optional{score} : std::nullopt;
}

order_boundary read_score_bound(arg_reader& args, std::string_view word, bool is_high) {
  const bool exclusive = word.starts_with('(');
  const std::optional<double> score = parse_score_bound(word.substr(exclusive ? 1 : 0));
  if (!score) args.fail("ERR min or max is not a float");
  return {.score = score, .after_equals = is_high != exclusive};
}

order_boundary read_lex_bound(arg_reader& args, std::string_view word, bool is_high) {
  const bool exclusive = word.starts_with('(');
  if (exclusive || word.starts_with('[')) return {.member = word.substr(1), .after_equals = is_high != exclusive};
  const std::string_view sign = word.substr(0, word.find('\0'));
  if (sign != "-" && sign != "+") args.fail("ERR min or max not valid string range item");
  return {.after_equals = sign == "+"};
}

}  // namespace

member_range::member_range(arg_reader& args, range_kind kind, rank_order order, std::string_view start,
                           std::string_view stop)
    : kind_{kind}, order_{order} {
  if (kind == range_kind::rank) {
    start_ = args.to_integer(start);
    stop_ = args.to_integer(stop);
    return;
  }
  const auto read_bound = kind == range_kind::score ? read_score_bound : read_lex_bound;
  if (order == rank_order::descending) std::swap(start, stop);
  low_ = read_bound(args, start, /*is_high=*/false);
  high_ = read_bound(args, stop, /*is_high=*/true);
}

rank_range member_range::ranks_in(const sorted_set& set) const {
  if (kind_ != range_kind::rank) {
    const std::size_t first = set.count_before(low_);
    return {first, std::max(first, set.count_before(high_))};
  }
  const auto size = static_cast<std::int64_t>(set.size());
  const std::int64_t first = std::max<std::int64_t>(start_ < 0 ? start_ + size : start_, 0);
  const std::int64_t last = std::min(stop_ < 0 ? stop_ + size : stop_, size - 1);
  if (first > last) return {};
  return page_of({0, set.size()}, order_, static_cast<std::size_t>(first), static_cast<std::size_t>(last - first + 1));
}

rank_range page_of(rank_range ranks, rank_order order, std::size_t offset, std::size_t count) {
  offset = std::min(offset, ranks.size());
  count = std::min(count, ranks.size() - offset);
  const std::size_t first = order == rank_order::ascending ? ranks.first + offset : ranks.end - offset - count;
  return {first, first + count};
}

}  // namespace strandkv::store
