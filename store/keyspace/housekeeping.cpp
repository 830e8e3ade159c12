#include "store/keyspace/housekeeping.hpp"

#include <algorithm>
#include <utility>

#include "store/support/delay_timer.hpp"

namespace strandkv::store {
namespace {

/// The mean time that keys with a deadline have left, from a sample.
std::int64_t estimate_time_to_live(const key_table& table, unix_ms now, random_source& random) {
  constexpr int samples = 64;
  double total = 0;
  int counted = 0;
  for (int sample = 0; sample < samples && table.keys_with_deadline > 0; ++sample) {
    const unix_ms deadline = table.records.random_entry(random)->deadline();
    if (deadline == never || deadline < now) continue;
    total += static_cast<double>(deadline - now);
    ++counted;
  }
  return counted == 0 ? 0 : static_cast<std::int64_t>(total / counted);
}

}  // namespace

housekeeping::housekeeping(keyspace& keys, scheduler& schedule, setting_registry& settings, info_registry& info)
    : keys_{keys},
      schedule_{schedule},
      database_count_{settings,
                      {.name = "databases", .summary = "The number of databases.", .change = mutability::start_up},
                      {.initial = keyspace::default_database_count, .min = 1, .max = 65536}},
      logs_unlink_{settings,
                   {.name = "lazyfree-lazy-server-del",
                    .summary = "Where SPOP or RESTORE removes a key, replicas and the log get UNLINK rather than DEL."},
                   false} {
  logs_unlink_.on_change([this]() -> refusal {
    keys_.state().logs_unlink = *logs_unlink_;
    return std::nullopt;
  });
  schedule.on_tick.add([this] {
    start_expiry_if_due();
    age_access_times();
    keys_.state().garbage.spare().release();
  });
  info.add("stats", [this](info_writer& out) { write_statistics(out); });
  info.add("keyspace", [this](info_writer& out) { write_databases(out); });
  info.on_reset.add([this] {
    keys_.state().statistics = {};
    keys_.state().garbage.reset_statistics();
  });
}

void housekeeping::start() {
  keys_.set_database_count(static_cast<std::size_t>(*database_count_));
  ageing_.resize(keys_.databases().size());
  last_aged_ = keys_.now();
  logs_unlink_.put_into_effect();
}

void housekeeping::start_expiry_if_due() {
  if (expiring_ || std::ranges::none_of(keys_.databases(), &database::has_expired_keys)) return;
  expiring_ = true;
  left_by_last_slice_ = keys_with_deadline();
  // A mass expiry comes unasked, and with slices of the usual length it would leave clients too little of the strand.
  static constexpr std::chrono::microseconds length{250};
  schedule_.run_in_slices(
      [this](const time_slice& /*longer*/) { return expiring_ = expire_slice(time_slice{length}); });
}

std::size_t housekeeping::keys_with_deadline() const {
  std::size_t total = 0;
  for (const database& each : keys_.databases()) total += each.table().keys_with_deadline;
  return total;
}

bool housekeeping::expire_slice(const time_slice& slice) {
  if (!active_expiry_) return false;
  const delay_timer timed{schedule_, "expire-cycle"};
  // The databases take turns, so that a mass expiry in one does not hold up the others.
  const std::size_t count = keys_.databases().size();
  for (std::size_t idle = 0; idle < count; next_to_expire_ = (next_to_expire_ + 1) % count) {
    database& next = keys_[next_to_expire_];
    if (!next.has_expired_keys()) {
      ++idle;
      continue;
    }
    if (keys_.state().removal_holds > 0 || keys_.state().sweep_holds > 0) return false;
    // Busy clients can add more short-lived keys in a turn than a slice removes, so it also keeps pace with those.
    if (slice.used_up() && keys_with_deadline() <= left_by_last_slice_) {
      left_by_last_slice_ = keys_with_deadline();
      return true;
    }
    next.remove_some_expired();
    idle = 0;
  }
  return false;
}

void housekeeping::age_access_times() {
  constexpr unix_ms step = 1000;
  if (keys_.now() >= last_aged_ && keys_.now() - last_aged_ < step) return;
  last_aged_ = keys_.now();
  for (const database& each : keys_.databases()) {
    ageing_[each.index()].keys_owed += each.size() / access_clock::ageing_period_seconds + 1;
  }
  if (std::exchange(is_ageing_, true)) return;
  schedule_.run_in_slices([this](const time_slice& slice) { return is_ageing_ = age_slice(slice); });
}

bool housekeeping::age_slice(const time_slice& slice) {
  constexpr std::size_t keys_per_step = 256;
  for (const database& each : keys_.databases()) {
    for (ageing_pass& pass = ageing_[each.index()]; pass.keys_owed > 0;) {
      const std::size_t count = std::min(pass.keys_owed, keys_per_step);
      pass.cursor = each.table().records.scan(pass.cursor, count, [&](record& key) { keys_.state().access.age(key); });
      pass.keys_owed -= count;
      if (pass.keys_owed > 0 && slice.used_up()) return true;
    }
  }
  return false;
}

void housekeeping::write_statistics(info_writer& out) const {
  const keyspace_statistics& counted = keys_.state().statistics;
  out.field("expired_subkeys", counted.expired_subkeys);
  out.field("expired_subkeys_active", counted.expired_subkeys_active);
  out.field("expired_keys", counted.expired_keys);
  out.field("expired_keys_active", counted.expired_keys_active);
  out.field("keyspace_hits", counted.hits);
  out.field("keyspace_misses", counted.misses);
}

void housekeeping::write_databases(info_writer& out) {
  for (const database& each : keys_.databases()) {
    if (each.size() == 0) continue;
    out.field(fmt::format("db{}", each.index()),
              fmt::format("keys={},expires={},avg_ttl={},subexpiry={}", each.size(), each.table().keys_with_deadline,
                          estimate_time_to_live(each.table(), keys_.now(), keys_.random()),
                          each.table().keys_with_field_deadlines));
  }
}

}  // namespace strandkv::store
