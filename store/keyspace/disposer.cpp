#include "store/keyspace/disposer.hpp"

#include <algorithm>
#include <utility>

#include "store/keyspace/keyspace.hpp"

namespace strandkv::store {
namespace {

/// Anything smaller takes less time to free than to hand over.
constexpr std::size_t big_collection = 16UZ * 1024;
constexpr std::size_t big_string = 1024UZ * 1024;

bool is_big(const record& dropped) {
  if (dropped.type() == value_type::string) return dropped.shared() != nullptr && dropped.text().size() >= big_string;
  return dropped.items().heap_bytes() >= big_collection;
}

/// For a record that is big.
bool has_few_blocks(const record& dropped) {
  if (dropped.type() == value_type::string) return true;
  // A stream's groups may be big even if it has no entries.
  return dropped.type() != value_type::stream && dropped.items().heap_bytes() > dropped.items().size() * big_collection;
}

}  // namespace

disposer::~disposer() {
  for (const waiting& garbage : backlog_) std::ranges::for_each(garbage.records, record::destroy);
}

void disposer::dispose(record* dropped) {
  if (!is_big(*dropped)) return record::recycle(dropped, spare_);
  if (has_few_blocks(*dropped)) return free_on_worker(dropped, 1);
  enqueue({.records = {dropped}, .bytes = dropped->heap_bytes(), .objects = 1});
}

void disposer::dispose(std::shared_ptr<key_table> dropped, std::size_t objects) {
  if (dropped.use_count() > 1) {
    freed_objects_ += objects;
    return;
  }
  const std::size_t bytes = dropped->heap_bytes();
  // No client drops such a table now: a snapshot or an abandoned load held it, apart from the data that set the cap.
  if (objects == 0) most_backlog_bytes_ += bytes;
  enqueue({.table = std::move(dropped), .bytes = bytes, .objects = objects});
}

void disposer::dispose(proto::byte_buffer dropped) {
  // Giving so many pages back to the system takes about two milliseconds.
  constexpr std::size_t big_buffer = 16UZ * 1024 * 1024;
  if (dropped.capacity() < big_buffer) return;
  // A job is destroyed on the worker, and the buffer with it.
  host_.run_in_background(worker_lane::cleanup, [garbage = proto::share(std::move(dropped))] {}, nullptr);
}

void disposer::enqueue(waiting garbage) {
  constexpr std::size_t slack = 16UZ * 1024 * 1024;
  pending_objects_ += garbage.objects;
  if (backlog_.empty()) {
    most_backlog_bytes_ = keys_.heap_bytes() + garbage.bytes + slack;
    schedule_.run_in_slices([this](const time_slice& slice) { return free_slice(slice); });
  } else if (backlog_bytes_ + garbage.bytes > most_backlog_bytes_) {
    // More than all the data there was: clients make garbage faster than the slices free it, so they wait for theirs.
    while (free_some(garbage)) {
    }
    return count_as_freed(garbage.objects);
  }
  backlog_bytes_ += garbage.bytes;
  backlog_.push_back(std::move(garbage));
}

bool disposer::free_slice(const time_slice& slice) {
  do {
    if (waiting& first = backlog_.front(); !free_some(first)) {
      backlog_bytes_ -= first.bytes;
      count_as_freed(first.objects);
      backlog_.pop_front();
    }
  } while (!backlog_.empty() && !slice.used_up());
  return !backlog_.empty();
}

bool disposer::free_some(waiting& garbage) {
  constexpr std::size_t records_per_step = 16;
  std::vector<record*>& records = garbage.records;
  if (records.empty()) {
    const auto take = [&](record* taken) {
      is_big(*taken) && has_few_blocks(*taken) ? free_on_worker(taken, 0) : records.push_back(taken);
    };
    return garbage.table != nullptr && (garbage.table->records.dismantle_some(take) || !records.empty());
  }
  for (std::size_t left = std::min(records.size(), records_per_step); left > 0; --left) {
    record* const next = records.back();
    if (next->type() != value_type::string && next->items().dismantle_some()) break;
    record::destroy(next);
    records.pop_back();
  }
  return true;
}

void disposer::free_on_worker(record* dropped, std::size_t objects) {
  pending_objects_ += objects;
  host_.run_in_background(
      worker_lane::cleanup,
      [garbage = std::shared_ptr<record>{dropped, record::destroy}]() mutable { garbage.reset(); },
      [this, objects] { count_as_freed(objects); });
}

void disposer::count_as_freed(std::size_t objects) {
  pending_objects_ -= objects;
  freed_objects_ += objects;
}

}  // namespace strandkv::store
