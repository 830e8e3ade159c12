#include "store/types/sorted_set/leaf_index.hpp"

#include <algorithm>
#include <utility>

#include "store/support/allocation.hpp"

namespace strandkv::store {
namespace {

constexpr std::size_t split_size = 1024;
constexpr std::size_t fewest_slots = 8;

}  // namespace

std::size_t leaf_index::segment::probe(std::uint32_t hash, entry content) const {
  std::size_t at = home_of(hash);
  while (slots[at] != content) at = after(at);
  return at;
}

void leaf_index::segment::add(entry added) {
  slots[probe(added.hash, entry{})] = added;
  ++size;
}

leaf_index::leaf_index(std::size_t expected) {
  while (expected >> depth_ > split_size) ++depth_;
  directory_.resize(std::size_t{1} << depth_);
  for (std::shared_ptr<segment>& part : directory_) part = make_segment(depth_, expected >> depth_);
}

std::vector<leaf_index::entry> leaf_index::between(std::uint64_t first, std::uint64_t end) const {
  std::vector<entry> found;
  for (std::uint64_t next = first; next < end;) {
    const segment& part = segment_of(static_cast<std::uint32_t>(next));
    for (const entry& slot : part.slots) {
      if (slot.hash - first < end - first && !slot.is_free()) found.push_back(slot);
    }
    next = (next | ((hash_count >> part.depth) - 1)) + 1;
  }
  std::ranges::sort(found, {}, [](const entry& slot) { return std::pair{slot.hash, slot.leaf}; });
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

void leaf_index::insert(entry added) {
  segment& part = segment_of(added.hash);
  part.add(added);
  if (std::size_t{part.size} * 5 <= part.slots.size() * 4) return;
  part.size < split_size ? resize(part) : split(added.hash);
}

void leaf_index::erase(entry removed) {
  segment& part = segment_of(removed.hash);
  const auto steps = [&](std::size_t from, std::size_t to) { return to - from + (to < from ? part.slots.size() : 0); };
  // Entries that probed past the hole move back into it, so that no tombstone is needed.
  std::size_t hole = part.probe(removed.hash, removed);
  for (std::size_t at = part.after(hole); !part.slots[at].is_free(); at = part.after(at)) {
    if (steps(part.home_of(part.slots[at].hash), at) < steps(hole, at)) continue;
    part.slots[hole] = part.slots[at];
    hole = at;
  }
  part.slots[hole] = {};
  --part.size;
  if ((part.size + fewest_slots) * 3 < part.slots.size()) resize(part);
}

void leaf_index::move(entry moved, tree_node_id new_leaf) {
  segment& part = segment_of(moved.hash);
  part.slots[part.probe(moved.hash, moved)].leaf = new_leaf;
}

bool leaf_index::dismantle_some() {
  directory_.resize(directory_.size() - std::min<std::size_t>(directory_.size(), 8));
  return !directory_.empty();
}

std::vector<leaf_index::entry> leaf_index::reset(segment& part, std::size_t count) {
  const std::size_t bytes = allocated_size((count + count / 2 + fewest_slots) * sizeof(entry));
  std::vector<entry> old = std::exchange(part.slots, std::vector<entry>(bytes / sizeof(entry)));
  part.size = 0;
  segment_bytes_ += bytes - old.size() * sizeof(entry);
  return old;
}

void leaf_index::resize(segment& part) {
  for (const entry& slot : reset(part, part.size)) {
    if (!slot.is_free()) part.add(slot);
  }
}

void leaf_index::split(std::uint32_t hash) {
  segment& lower = segment_of(hash);
  if (lower.depth == depth_) {
    std::vector<std::shared_ptr<segment>> doubled(directory_.size() * 2);
    for (std::size_t at = 0; at < doubled.size(); ++at) doubled[at] = directory_[at / 2];
    directory_ = std::move(doubled);
    ++depth_;
  }

  const std::uint64_t upper_bit = hash_count >> (lower.depth + 1);
  const auto upper_size = static_cast<std::size_t>(
      std::ranges::count_if(lower.slots, [&](const entry& slot) { return (slot.hash & upper_bit) != 0; }));
  const std::shared_ptr<segment> upper = make_segment(lower.depth + 1, upper_size);
  const std::vector<entry> old = reset(lower, lower.size - upper_size);
  ++lower.depth;
  const std::size_t first = directory_slot((hash | upper_bit) & ~(upper_bit - 1));
  std::fill_n(&directory_[first], directory_slot(upper_bit), upper);
  for (const entry& slot : old) {
    if (!slot.is_free()) segment_of(slot.hash).add(slot);
  }
}

std::shared_ptr<leaf_index::segment> leaf_index::make_segment(std::uint32_t depth, std::size_t count) {
  constexpr std::size_t use_counts = 16;
  auto fresh = std::make_shared<segment>();
  fresh->depth = depth;
  reset(*fresh, count);
  segment_bytes_ += allocated_size(sizeof(segment) + use_counts);
  return fresh;
}

}  // namespace strandkv::store
