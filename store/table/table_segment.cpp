#include "store/table/table_segment.hpp"

#include <algorithm>

#include "store/support/allocation.hpp"

namespace strandkv::store {
namespace {

constexpr std::uint64_t one_overflow = std::uint64_t{1} << table_bucket::overflow_shift;
/// A count that reaches this is no longer exact, so it stays.
constexpr std::uint64_t saturated = 0xff;

}  // namespace

table_segment::table_segment(std::uint64_t first_position, unsigned depth, std::size_t bucket_count)
    : bucket_count_{static_cast<std::uint32_t>(bucket_count)}, depth_{depth}, first_position_{first_position} {
  for (std::size_t first = 0; first < bucket_count; first += block_buckets) {
    blocks_[first / block_buckets] = std::make_unique<table_bucket[]>(std::min(bucket_count - first, block_buckets));
  }
}

std::uint64_t table_segment::first_position_of(std::size_t bucket) const {
  return first_position_ + ((end_position() - first_position_) * bucket + bucket_count_ - 1) / bucket_count_;
}

std::size_t table_segment::heap_bytes() const {
  return allocated_size(sizeof(table_segment)) + bucket_count_ * sizeof(table_bucket) +
         (has_deadlines() ? allocated_size(bucket_count_ * sizeof(unix_ms)) : 0);
}

table_segment::place table_segment::place_of(std::uint64_t hash, const void* entry) const {
  place found{};
  find(hash, [&](const void* candidate, place where) {
    found = where;
    return candidate == entry;
  });
  return found;
}

std::size_t table_segment::insert(std::uint64_t hash, void* entry) {
  std::size_t index = home_of(position_of(hash));
  for (; !writable(index).free_slots(); index = after(index)) {
    ++displacement_;
    if (writable(index).overflow() != saturated) writable(index).control += one_overflow;
  }
  table_bucket& target = writable(index);
  const std::size_t slot = target.free_slots().first();
  target.control |= table_bucket::tag_of(hash) << (8 * slot);
  target.entries[slot] = entry;
  ++size_;
  return index;
}

void table_segment::erase(std::uint64_t hash, place where) {
  for (std::size_t passed = home_of(position_of(hash)); passed != where.bucket; passed = after(passed)) {
    --displacement_;
    if (writable(passed).overflow() != saturated) writable(passed).control -= one_overflow;
  }
  writable(where.bucket).control &= ~(std::uint64_t{0xff} << (8 * where.slot));
  replace(where, nullptr);
  --size_;
}

void table_segment::lower_bound_to(std::size_t bucket, unix_ms deadline) {
  if (!has_deadlines()) {
    bounds_ = std::make_unique<unix_ms[]>(bucket_count_);
    std::fill_n(bounds_.get(), bucket_count_, never);
  }
  bounds_[bucket] = std::min(bounds_[bucket], deadline);
  bound_ = std::min(bound_, deadline);
}

void table_segment::update_bound() {
  bound_ = *std::min_element(bounds_.get(), bounds_.get() + bucket_count_);
  if (bound_ == never) bounds_.reset();
}

}  // namespace strandkv::store
