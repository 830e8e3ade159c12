#include "store/memory/compactor.hpp"

#include <algorithm>

#include "store/core.hpp"
#include "store/support/delay_timer.hpp"

namespace strandkv::store {
namespace {

constexpr std::size_t worth_returning = 16UZ * 1024 * 1024;

void relocate(key_table& table, record& old) {
  constexpr std::size_t largest_copied = 16UZ * 1024;
  const std::size_t old_bytes = old.heap_bytes();
  const bool had_field_deadline = old.field_deadline() != never;
  // A copy could index the deadlines of its fields differently.
  const bool copies = old_bytes <= largest_copied && !had_field_deadline;
  record* const moved = record::with_value(old.key(), old.deadline(), copies ? old.copy_value() : old.release_value());
  moved->set_access_stamp(old.access_stamp());
  moved->set_snapshot_mark(old.snapshot_mark());
  table.records.replace(table.records.hash_of(old.key()), &old, moved);
  table.record_bytes += moved->heap_bytes() - old_bytes;
  record::destroy(&old);
}

}  // namespace

compactor::compactor(core& parts, const memory_meter& meter) : parts_{parts}, meter_{meter} {
  parts.schedule.on_tick.add([this] { start_if_shrunk(); });
  // Pages go back one by one as they empty: all at the end would be a long stall. A big value can go between two ticks.
  parts.schedule.on_flush.add([this] {
    if (is_freeing()) update_releasing();
  });
  parts.info.add("memory", [this](info_writer& out) { out.field("active_defrag_running", running_); });
}

bool compactor::has_shrunk() const { return meter_.used() + std::max(worth_returning, high_water_ / 3) <= high_water_; }

bool compactor::is_shrinking() const {
  // One big value or buffer that goes is no reason: it is a single block, and may come and go all the time.
  constexpr unsigned long_fall = 3;
  return falling_ticks_ >= long_fall && meter_.used() + worth_returning <= last_settled_;
}

bool compactor::is_freeing() const { return parts_.keys.state().garbage.pending_objects() > 0; }

void compactor::start_if_shrunk() {
  const std::size_t used = meter_.used();
  const bool has_settled = std::exchange(last_seen_, used) <= used + used / 1000;
  falling_ticks_ = has_settled ? 0 : falling_ticks_ + 1;
  if (has_settled) last_settled_ = used;
  high_water_ = std::max(high_water_, used);
  if (has_shrunk() && has_settled && !is_freeing()) start();
  update_releasing();
}

void compactor::update_releasing() {
  const bool releasing = running_ || has_shrunk() || is_shrinking();
  if (std::exchange(releasing_, releasing) == releasing) return;
  parts_.keys.state().garbage.spare().set_keeping(!releasing);
  parts_.on_packing(releasing);
}

void compactor::start() {
  if (std::exchange(running_, true)) return;
  database_ = cursor_ = 0;
  update_releasing();
  parts_.schedule.run_in_slices([this](const time_slice& slice) {
    running_ = move_some(slice);
    update_releasing();
    return running_;
  });
}

bool compactor::move_some(const time_slice& slice) {
  constexpr std::size_t keys_per_step = 32;
  const delay_timer timed{parts_.schedule, "active-defrag-cycle"};
  while (database_ < parts_.keys.databases().size()) {
    if (slice.used_up()) return true;
    key_table& table = *parts_.keys[database_].shared_table();
    // A snapshot or a loader may hold on to records. The next tick starts over.
    if (table.snapshot != nullptr || parts_.keys.state().replaying) return false;
    cursor_ = table.records.scan(cursor_, keys_per_step, [&table](record& key) { relocate(table, key); });
    if (cursor_ == 0) ++database_;
  }
  high_water_ = meter_.used();
  return false;
}

}  // namespace strandkv::store
