#include "store/types/sorted_set/scored_algebra.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/container/static_vector.hpp>
#include <boost/sort/pdqsort/pdqsort.hpp>

#include "store/support/string_map.hpp"
#include "store/types/set/member_set.hpp"
#include "store/types/sorted_set/sorted_set.hpp"

namespace strandkv::store {
namespace {

/// Infinity times zero, and the sum of opposite infinities, count as zero.
double zero_if_nan(double score) { return std::isnan(score) ? 0 : score; }

double weighted(const scored_operand& operand, double score, score_aggregate aggregate) {
  return aggregate == score_aggregate::count ? operand.weight : operand.weight * score;
}

double aggregated(double so_far, double next, score_aggregate aggregate) {
  if (aggregate == score_aggregate::min) return std::min(so_far, next);
  if (aggregate == score_aggregate::max) return std::max(so_far, next);
  return zero_if_nan(so_far + next);
}

/// Redis adds scores in this order too, which shows in the last digit.
std::vector<scored_operand*> smallest_first(std::span<scored_operand> operands) {
  std::vector<scored_operand*> by_size;
  for (scored_operand& operand : operands) by_size.push_back(&operand);
  std::ranges::sort(by_size, {}, [](scored_operand* operand) { return std::pair{operand->size(), operand}; });
  return by_size;
}

std::vector<scored_member> in_order(std::vector<scored_member> items) {
  boost::sort::pdqsort_branchless(items.begin(), items.end(), comes_before);
  return items;
}

/// Some dozens of members are looked up at a time, so that their cache misses overlap.
template <class Visit>
void visit_intersection(std::span<scored_operand> operands, score_aggregate aggregate, const Visit& visit) {
  const std::vector<scored_operand*> by_size = smallest_first(operands);
  boost::container::static_vector<scored_member, 32> batch;
  const auto finish_batch = [&] {
    for (const scored_operand* other : std::span{by_size}.subspan(1)) {
      if (batch.empty()) break;
      other->prefetch({batch.data(), batch.size()});
      std::size_t kept = 0;
      for (const scored_member& item : batch) {
        if (std::optional<double> score = other->score_of(item.member)) {
          batch[kept++] = {item.member, aggregated(item.score, weighted(*other, *score, aggregate), aggregate)};
        }
      }
      batch.resize(kept);
    }
    const bool wants_more = std::ranges::all_of(batch, std::cref(visit));
    batch.clear();
    return wants_more;
  };
  by_size.front()->visit_while([&](const scored_member& item) {
    batch.push_back({item.member, zero_if_nan(weighted(*by_size.front(), item.score, aggregate))});
    return batch.size() < batch.capacity() || finish_batch();
  });
  finish_batch();
}

}  // namespace

scored_operand::scored_operand(const collection* items) {
  if (items == nullptr) return;
  if (items->type() == value_type::set) {
    plain_ = static_cast<const member_set*>(items);
  } else {
    sorted_ = static_cast<const sorted_set*>(items);
  }
}

std::size_t scored_operand::size() const {
  if (sorted_ != nullptr) return sorted_->size();
  return plain_ != nullptr ? plain_->size() : 0;
}

std::optional<double> scored_operand::score_of(std::string_view member) const {
  if (sorted_ != nullptr) return sorted_->score_of(member);
  return plain_ != nullptr && plain_->contains(member) ? std::optional{1.0} : std::nullopt;
}

void scored_operand::prefetch(std::span<const scored_member> items) const {
  constexpr std::size_t usually_cached_members = 8192;
  if (size() <= usually_cached_members) return;
  const collection& source = sorted_ != nullptr ? static_cast<const collection&>(*sorted_) : *plain_;
  bool more = true;
  for (unsigned step = 0; std::exchange(more, false); ++step) {
    for (const scored_member& item : items) more = source.prefetch(step, item.member) || more;
  }
}

void scored_operand::visit_while(const std::function<bool(const scored_member&)>& visit) {
  constexpr std::size_t step = 256;
  bool wanted = true;
  const auto offer = [&](const scored_member& item) { wanted = wanted && visit(item); };
  if (sorted_ != nullptr) {
    sorted_->visit_while({0, size()}, rank_order::ascending, visit);
  } else if (plain_ != nullptr && plain_->is_packed()) {
    if (spelled_out_.empty()) plain_->for_each([&](std::string_view member) { spelled_out_.emplace_back(member); });
    for (const std::string& member : spelled_out_) offer({member, 1});
  } else if (plain_ != nullptr) {
    std::uint64_t cursor = 0;
    do {
      cursor = plain_->scan(cursor, step, [&](std::string_view member) { offer({member, 1}); });
    } while (wanted && cursor != 0);
  }
}

std::vector<scored_member> scored_union(std::span<scored_operand> operands, score_aggregate aggregate) {
  const std::vector<scored_operand*> by_size = smallest_first(operands);
  boost::unordered_flat_map<std::string_view, double, seeded_hash> totals;
  // Growing would hash every member again, but the operands may be all alike.
  const std::size_t second_largest = by_size.size() > 1 ? by_size[by_size.size() - 2]->size() : 0;
  totals.reserve(by_size.back()->size() + second_largest);
  for (scored_operand* operand : by_size) {
    operand->visit_while([&](const scored_member& item) {
      const double score = zero_if_nan(weighted(*operand, item.score, aggregate));
      const auto [total, is_new] = totals.try_emplace(item.member, score);
      if (!is_new) total->second = aggregated(total->second, score, aggregate);
      return true;
    });
  }
  std::vector<scored_member> result;
  result.reserve(totals.size());
  for (const auto& [member, score] : totals) result.push_back({member, score});
  return in_order(std::move(result));
}

std::vector<scored_member> scored_intersection(std::span<scored_operand> operands, score_aggregate aggregate) {
  std::vector<scored_member> result;
  visit_intersection(operands, aggregate, [&](const scored_member& item) {
    result.push_back(item);
    return true;
  });
  return in_order(std::move(result));
}

std::size_t intersection_size(std::span<scored_operand> operands, std::size_t limit) {
  std::size_t count = 0;
  visit_intersection(operands, score_aggregate::sum, [&](const scored_member&) { return ++count != limit; });
  return count;
}

std::vector<scored_member> scored_difference(std::span<scored_operand> operands) {
  // Operands smaller than the first are merged and the others are probed, so none costs more than its own size.
  boost::unordered_flat_set<std::string_view, seeded_hash> merged;
  std::vector<const scored_operand*> probed;
  for (scored_operand& other : operands.subspan(1)) {
    if (other.size() >= operands.front().size()) {
      probed.push_back(&other);
      continue;
    }
    other.visit_while([&](const scored_member& item) {
      merged.insert(item.member);
      return true;
    });
  }
  std::vector<scored_member> result;
  operands.front().visit_while([&](const scored_member& item) {
    const auto has_item = [&](const scored_operand* other) { return other->score_of(item.member).has_value(); };
    if (!merged.contains(item.member) && std::ranges::none_of(probed, has_item)) result.push_back(item);
    return true;
  });
  return in_order(std::move(result));
}

}  // namespace strandkv::store
