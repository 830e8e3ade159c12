#include "store/types/set/set_algebra.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace strandkv::store {
namespace {

using member_batch = std::vector<set_member>;

/// Gives `take` the members some dozens at a time, for as long as it returns true.
template <class Take>
void in_batches(const member_set& source, const Take& take) {
  constexpr std::size_t batch_size = 128;
  member_batch batch;
  batch.reserve(std::min(source.size(), 2 * batch_size));
  std::uint64_t cursor = 0;
  do {
    batch.clear();
    cursor = source.scan(cursor, batch_size, [&](const set_member& member) { batch.push_back(member); });
  } while (take(batch) && cursor != 0);
}

/// Lets the cache misses of a batch of lookups overlap, where there would be any.
void prefetch_batch(const member_set& target, const member_batch& batch) {
  constexpr std::size_t usually_cached_members = 8192;
  bool more = target.size() > usually_cached_members;
  for (unsigned step = 1; more; ++step) {
    more = false;
    for (const set_member& member : batch) more = target.prefetch(step, member);
  }
}

/// Drops the operands that cannot affect the result, and all of them if the result is plainly empty. The set to start
/// from comes first.
void simplify(set_operation operation, set_operands& sets) {
  const member_set* const first = sets.front();
  const bool repeats_first = std::ranges::count(sets, first) > 1;
  const bool has_empty = std::erase(sets, nullptr) > 0;
  if (operation == set_operation::subtract ? first == nullptr || repeats_first
                                           : operation == set_operation::intersect && has_empty) {
    return sets.clear();
  }
  if (operation == set_operation::intersect) std::ranges::sort(sets, {}, &member_set::size);
  sets.erase(std::unique(sets.begin(), sets.end()), sets.end());
}

/// Whether to look each member of the first set up in the others, rather than to edit a copy of it.
bool is_best_filtered(set_operation operation, const set_operands& sets) {
  if (operation == set_operation::intersect || sets.size() == 1) return true;
  if (operation == set_operation::unite) return false;
  std::size_t all_members = 0;
  for (const member_set* const each : sets) all_members += each->size();
  return sets.front()->size() * (sets.size() - 1) <= 4 * all_members;
}

template <class Visit>
void filter_first(set_operation operation, std::span<const member_set* const> sets, const Visit& visit) {
  const bool keeps_shared = operation == set_operation::intersect;
  in_batches(*sets.front(), [&](member_batch& batch) {
    for (const member_set* const other : sets.subspan(1)) {
      if (batch.empty()) break;
      prefetch_batch(*other, batch);
      std::erase_if(batch, [&](const set_member& member) { return other->contains(member) != keeps_shared; });
    }
    return std::ranges::all_of(batch, std::cref(visit));
  });
}

/// For a union or a difference.
std::unique_ptr<member_set> edit_copy_of_first(set_operation operation, const set_operands& sets) {
  auto result = std::make_unique<member_set>();
  result->reserve(sets.front()->size());
  for (const member_set* const each : sets) {
    const bool adds = operation == set_operation::unite || each == sets.front();
    in_batches(*each, [&](const member_batch& batch) {
      prefetch_batch(*result, batch);
      for (const set_member& member : batch) adds ? result->add(member) : result->erase(member);
      return true;
    });
  }
  return result;
}

}  // namespace

void visit_combination(set_operation operation, set_operands sets, const std::function<bool(std::string_view)>& visit) {
  simplify(operation, sets);
  if (sets.empty()) return;
  if (is_best_filtered(operation, sets)) return filter_first(operation, sets, visit);
  in_batches(*edit_copy_of_first(operation, sets),
             [&](const member_batch& batch) { return std::ranges::all_of(batch, std::cref(visit)); });
}

std::unique_ptr<member_set> combination_of(set_operation operation, set_operands sets) {
  simplify(operation, sets);
  auto result = std::make_unique<member_set>();
  if (sets.empty()) return result;
  if (!is_best_filtered(operation, sets)) return edit_copy_of_first(operation, sets);
  filter_first(operation, sets, [&](std::string_view member) {
    result->add(member);
    return true;
  });
  return result;
}

}  // namespace strandkv::store
