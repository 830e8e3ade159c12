#include "store/table/untyped_table.hpp"

#include <algorithm>
#include <stdexcept>

#include <boost/container/static_vector.hpp>

#include "store/support/allocation.hpp"

namespace strandkv::store {
namespace {

constexpr std::size_t most_buckets = table_segment::most_buckets;
/// For freeing entries. Towards the end, each empties a page that may go back to the system, which takes microseconds.
constexpr std::size_t buckets_per_step = 8;
/// Enough for 180 billion entries, and beyond what a client could crowd into one segment without knowing the seed.
constexpr unsigned deepest = 28;
/// Of hundreds of prefetches in a row many do not arrive, so long loops stay only this far ahead.
constexpr std::size_t prefetch_lead = 24;
constexpr std::uint64_t end_of_positions = std::uint64_t{1} << 32U;

/// Where keys come and go, the entries that spilled stay where they are, and searches grow long at a lower load.
bool is_full(const table_segment& segment) {
  const bool is_crowded = segment.displacement() * 2 > segment.bucket_count() * 3;
  return segment.size() * 8 >= segment.slot_count() * (is_crowded ? 6 : 7);
}
bool is_sparse(const table_segment& segment) { return segment.size() * 5 < segment.slot_count(); }

/// Enough for five entries to a bucket at most, and whatever more the allocation has room for anyway.
std::size_t buckets_for(std::size_t entries) {
  constexpr std::size_t block = table_segment::block_buckets;
  const std::size_t needed = entries / 5 + 1;
  if (needed > block) return (needed + block - 1) / block * block;
  return allocated_size(needed * sizeof(table_bucket)) / sizeof(table_bucket);
}

void append_entries(const table_bucket& bucket, std::vector<void*>& entries) {
  for (void* const entry : bucket.entries) {
    if (entry == nullptr) continue;
    platform::prefetch(entry);
    entries.push_back(entry);
  }
}

void append_entries(const table_segment& segment, std::vector<void*>& entries) {
  // Whether a slot is taken cannot be predicted, so each is copied and only the count depends on it.
  const std::size_t first = entries.size();
  entries.resize(first + segment.size() + 1);
  void** next = entries.data() + first;
  for (std::size_t index = 0; index < segment.bucket_count(); ++index) {
    for (void* const entry : segment.bucket(index).entries) {
      *next = entry;
      next += entry != nullptr ? 1 : 0;
    }
  }
  entries.pop_back();
}

}  // namespace

untyped_table::~untyped_table() {
  std::vector<void*> entries;
  for (bool more = true; more; entries.clear()) {
    more = take_last_entries(entries);
    for (void* const entry : entries) access_.destroy(entry);
  }
}

bool untyped_table::take_last_entries(std::vector<void*>& entries) {
  if (directory_.empty()) return false;
  const segment_ptr last = directory_.back();
  for (std::size_t left = std::min(last->bucket_count(), buckets_per_step); left > 0; --left) {
    append_entries(last->take_last_bucket(), entries);
  }
  if (last->bucket_count() > 0) return true;
  by_deadline_.erase({last->bound(), last.get()});
  while (!directory_.empty() && directory_.back() == last) directory_.pop_back();
  return !directory_.empty();
}

void untyped_table::reserve(std::size_t count) {
  if (!empty()) return;
  drop_segments();
  unsigned depth = 0;
  while (depth < deepest && buckets_for(count >> depth) > most_buckets) ++depth;
  for (std::uint64_t first = 0; first < end_of_positions; first += end_of_positions >> depth) {
    install(first, depth, buckets_for(count >> depth), {});
  }
}

void untyped_table::insert(std::uint64_t hash, void* entry, unix_ms due_at) {
  if (directory_.empty()) reserve(1);
  if (table_segment& home = segment_at(position_of(hash)); is_full(home)) grow(home);
  table_segment& segment = segment_at(position_of(hash));
  const std::size_t bucket = segment.insert(hash, entry);
  if (due_at != never) change_bounds(segment, [&] { segment.lower_bound_to(bucket, due_at); });
  ++size_;
}

void untyped_table::replace(std::uint64_t hash, const void* old, void* entry) {
  ++removals_;
  table_segment& segment = segment_at(position_of(hash));
  segment.replace(segment.place_of(hash, old), entry);
}

void untyped_table::erase(std::uint64_t hash, const void* entry) {
  ++removals_;
  table_segment& segment = segment_at(position_of(hash));
  segment.erase(hash, segment.place_of(hash, entry));
  // A last small segment stays, as a queue that keeps running empty would else rebuild it for every element.
  if (--size_ == 0 && depth_ > 0) return drop_segments();
  if (is_sparse(segment)) shrink(segment);
}

void untyped_table::drop_segments() {
  by_deadline_.clear();
  directory_ = std::vector<segment_ptr>{};
  segment_bytes_ = depth_ = 0;
}

void untyped_table::note_deadline(std::uint64_t hash, const void* entry, unix_ms due_at) {
  if (due_at == never) return;
  table_segment& segment = segment_at(position_of(hash));
  change_bounds(segment, [&] { segment.lower_bound_to(segment.place_of(hash, entry).bucket, due_at); });
}

template <class Change>
void untyped_table::change_bounds(table_segment& segment, const Change& change) {
  const unix_ms old_bound = segment.bound();
  const std::size_t old_bytes = segment.heap_bytes();
  change();
  if (segment.bound() == old_bound) return;
  segment_bytes_ += segment.heap_bytes() - old_bytes;
  by_deadline_.erase({old_bound, &segment});
  if (segment.bound() != never) by_deadline_.emplace(segment.bound(), &segment);
}

template <class Take>
void untyped_table::revise_bounds(table_segment& segment, unix_ms until, std::size_t most, const Take& takes) {
  boost::container::static_vector<std::size_t, most_buckets> chosen;
  for (std::size_t index = 0; index < segment.bucket_count() && chosen.size() < most; ++index) {
    if (segment.bound(index) > until) continue;
    chosen.push_back(index);
    for (const void* const entry : segment.bucket(index).entries) platform::prefetch(entry);
  }
  change_bounds(segment, [&] {
    for (const std::size_t index : chosen) {
      unix_ms next = never;
      for (void* const entry : segment.bucket(index).entries) {
        const unix_ms due_at = entry == nullptr ? never : access_.due_at(entry);
        if (due_at != never && !takes(entry, due_at)) next = std::min(next, due_at);
      }
      segment.set_bound(index, next);
    }
    segment.update_bound();
  });
}

void untyped_table::take_due(unix_ms now, std::vector<void*>& due) {
  if (by_deadline_.empty() || earliest_deadline() > now) return;
  revise_bounds(*by_deadline_.begin()->second, now, buckets_per_step, [&](void* entry, unix_ms due_at) {
    if (due_at <= now) due.push_back(entry);
    return due_at <= now;
  });
}

std::uint64_t untyped_table::scan_segment(std::uint64_t cursor, std::vector<void*>& found) const {
  if (empty()) return 0;
  const std::size_t first = found.size();
  append_entries(segment_at(cursor), found);
  for (const void* const entry : std::span{found}.subspan(first)) platform::prefetch(entry);
  return segment_at(cursor).end_position() % end_of_positions;
}

std::uint64_t untyped_table::scan_deadlines(std::uint64_t cursor, std::vector<void*>& found) {
  if (empty()) return 0;
  table_segment& segment = segment_at(cursor);
  if (segment.has_deadlines()) {
    revise_bounds(segment, never - 1, most_buckets, [&](void* entry, unix_ms /*due_at*/) {
      found.push_back(entry);
      return false;
    });
  }
  return segment.end_position() % end_of_positions;
}

std::uint64_t untyped_table::scan(std::uint64_t cursor, std::size_t count, std::vector<void*>& found) const {
  const std::size_t found_before = found.size();
  while (!empty() && cursor < end_of_positions) {
    if (found.size() - found_before >= count && count < size_) return cursor;
    const table_segment& segment = segment_at(cursor);
    const std::size_t step_start = found.size();
    const std::size_t wanted = count < size_ ? count - (step_start - found_before) : size_;

    std::size_t visited = 0;
    const std::size_t first = segment.home_of(cursor);
    while (first + visited < segment.bucket_count() && (found.size() - step_start < wanted || count >= size_)) {
      append_entries(segment.bucket(first + visited++), found);
    }
    const std::uint64_t next = segment.first_position_of(first + visited);
    // Entries that are at home in those buckets may have spilled into later ones.
    for (std::size_t last = first + visited - 1;
         visited < segment.bucket_count() && segment.bucket(last).overflow() > 0; ++visited) {
      last = segment.after(last);
      append_entries(segment.bucket(last), found);
    }
    if (cursor != segment.first_position() || next != segment.end_position()) {
      const auto is_outside = [&](const void* entry) {
        const std::uint64_t position = position_of(hash_of(access_.key(entry)));
        return position < cursor || position >= next;
      };
      found.erase(std::remove_if(found.begin() + static_cast<std::ptrdiff_t>(step_start), found.end(), is_outside),
                  found.end());
    }
    cursor = next;
  }
  return 0;
}

void* untyped_table::random_entry(random_source& random) const {
  while (!empty()) {
    const std::uint64_t bits = random();
    const table_segment& segment = segment_at(position_of(bits));
    const table_bucket& bucket = segment.bucket(segment.home_of(position_of(bits)));
    if (void* const entry = bucket.entries[static_cast<std::uint32_t>(bits) % table_bucket::slots]) return entry;
  }
  return nullptr;
}

void untyped_table::grow(table_segment& full) {
  const std::uint64_t first = full.first_position();
  const unsigned depth = full.depth();
  std::vector<hashed_entry> entries;
  retire(full, entries);
  install_split(first, depth, entries);
}

void untyped_table::install_split(std::uint64_t first_position, unsigned depth, std::span<hashed_entry> entries) {
  if (buckets_for(entries.size()) <= most_buckets) {
    return install(first_position, depth, buckets_for(entries.size()), entries);
  }
  if (depth == deepest) throw std::length_error{"a hash table has too many entries"};
  const std::uint64_t middle = first_position + (end_of_positions >> (depth + 1));
  const auto upper = std::partition(entries.begin(), entries.end(),
                                    [middle](const hashed_entry& entry) { return position_of(entry.hash) < middle; });
  install_split(first_position, depth + 1, {entries.begin(), upper});
  install_split(middle, depth + 1, {upper, entries.end()});
}

void untyped_table::shrink(table_segment& sparse) {
  std::uint64_t first = sparse.first_position();
  unsigned depth = sparse.depth();
  table_segment& buddy = depth == 0 ? sparse : segment_at(first ^ (sparse.end_position() - first));
  const bool merge =
      depth > 0 && buddy.depth() == depth && buckets_for(sparse.size() + buddy.size()) <= most_buckets / 2;
  if (!merge && sparse.bucket_count() == 1) return;

  std::vector<hashed_entry> entries;
  retire(sparse, entries);
  if (merge) {
    retire(buddy, entries);
    first = std::min(first, buddy.first_position());
    --depth;
  }
  install(first, depth, buckets_for(entries.size()), entries);
}

void untyped_table::retire(table_segment& segment, std::vector<hashed_entry>& entries) {
  std::vector<void*> own;
  append_entries(segment, own);
  entries.reserve(entries.size() + own.size());
  std::size_t asked_for = 0;
  for (std::size_t index = 0; index < own.size(); ++index) {
    while (asked_for < std::min(index + prefetch_lead, own.size())) platform::prefetch(own[asked_for++]);
    void* const entry = own[index];
    entries.push_back({.hash = hash_of(access_.key(entry)),
                       .entry = entry,
                       .due_at = segment.has_deadlines() ? access_.due_at(entry) : never});
  }
  by_deadline_.erase({segment.bound(), &segment});
  segment_bytes_ -= segment.heap_bytes();
}

void untyped_table::install(std::uint64_t first_position, unsigned depth, std::size_t bucket_count,
                            std::span<const hashed_entry> entries) {
  const segment_ptr segment{new table_segment{first_position, depth, bucket_count}};
  for (const hashed_entry& each : entries) {
    const std::size_t bucket = segment->insert(each.hash, each.entry);
    if (each.due_at != never) segment->lower_bound_to(bucket, each.due_at);
  }
  if (segment->bound() != never) by_deadline_.emplace(segment->bound(), segment.get());
  segment_bytes_ += segment->heap_bytes();

  if (directory_.empty()) directory_.resize(1);
  for (; depth_ < depth; ++depth_) {
    std::vector<segment_ptr> doubled(2 * directory_.size());
    for (std::size_t index = 0; index < directory_.size(); ++index) {
      // Each copy counts itself in its segment.
      platform::prefetch_ends(directory_[std::min(index + prefetch_lead, directory_.size() - 1)].get(),
                              sizeof(table_segment));
      doubled[2 * index] = directory_[index];
      doubled[2 * index + 1] = std::move(directory_[index]);
    }
    directory_ = std::move(doubled);
  }
  std::fill_n(directory_.begin() + static_cast<std::ptrdiff_t>(first_position >> (32 - depth_)),
              std::size_t{1} << (depth_ - depth), segment);
}

}  // namespace strandkv::store
