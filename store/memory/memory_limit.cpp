#include "store/memory/memory_limit.hpp"

#include <algorithm>

#include "store/core.hpp"
#include "store/support/delay_timer.hpp"

namespace strandkv::store {

memory_limit::memory_limit(core& parts, memory_meter& meter)
    : parts_{parts},
      meter_{meter},
      victims_{parts.keys},
      limit_{parts.settings,
             {.name = "maxmemory", .summary = "The limit of `used_memory`; 0 for none."},
             {.written_as = notation::bytes}},
      policy_{parts.settings,
              {.name = "maxmemory-policy", .summary = "Which keys are evicted at the limit."},
              policy::noeviction,
              {"volatile-lru", "volatile-lfu", "volatile-random", "volatile-ttl", "volatile-lrm", "allkeys-lru",
               "allkeys-lfu", "allkeys-random", "allkeys-lrm", "noeviction"}},
      samples_{parts.settings,
               {.name = "maxmemory-samples", .summary = "This many keys are looked at for each that is evicted."},
               {.initial = 5, .min = 1, .max = 64}},
      log_factor_{
          parts.settings,
          {.name = "lfu-log-factor", .summary = "The higher, the more uses it takes to raise a key's frequency."},
          {.initial = 10, .max = INT32_MAX}},
      decay_minutes_{
          parts.settings,
          {.name = "lfu-decay-time", .summary = "The minutes in which a key's frequency falls by one; 0 for never."},
          {.initial = 1, .max = INT32_MAX}} {
  for (setting* const each :
       std::initializer_list<setting*>{&limit_, &policy_, &samples_, &log_factor_, &decay_minutes_}) {
    each->on_change([this] { return apply_settings(); });
  }
  parts.schedule.on_start.add([this] { apply_settings(); });
  parts.info.add("memory", [this](info_writer& out) {
    write_size(out, "maxmemory", static_cast<std::uint64_t>(*limit_));
    out.field("maxmemory_policy", policy_.text());
  });
  parts.info.add("stats", [this](info_writer& out) {
    out.field("evicted_keys", evicted_keys_);
    out.field("total_eviction_exceeded_time", total_exceeded_ms_);
    out.field("current_eviction_exceeded_time", current_exceeded_ms_);
  });
  parts.info.on_reset.add([this] { evicted_keys_ = total_exceeded_ms_ = current_exceeded_ms_ = 0; });
  parts.schedule.on_tick.add([this] { time_excess(); });
}

void memory_limit::time_excess() {
  const unix_ms now = parts_.keys.now();
  const unix_ms before = std::exchange(last_tick_, now);
  // What the next command will evict at once does not count.
  if ((out_of_memory_ || evicting_in_background_) && is_exceeded() && before != 0 && now >= before) {
    current_exceeded_ms_ += static_cast<std::uint64_t>(now - before);
    total_exceeded_ms_ += static_cast<std::uint64_t>(now - before);
  } else {
    current_exceeded_ms_ = 0;
  }
}

refusal memory_limit::apply_settings() {
  using enum policy;
  const auto is_one_of = [this](auto... choices) { return ((*policy_ == choices) || ...); };
  eviction_order order = eviction_order::least_recent;
  if (is_one_of(volatile_lfu, allkeys_lfu)) order = eviction_order::least_frequent;
  if (is_one_of(volatile_random, allkeys_random)) order = eviction_order::random;
  if (is_one_of(volatile_ttl)) order = eviction_order::soonest_deadline;
  const bool only_with_deadline = is_one_of(volatile_lru, volatile_lfu, volatile_random, volatile_ttl, volatile_lrm);
  victims_.set_policy(order, only_with_deadline, static_cast<std::size_t>(*samples_));
  parts_.keys.state().access.set_rules({.frequency = order == eviction_order::least_frequent,
                                        .writes_only = is_one_of(volatile_lrm, allkeys_lrm),
                                        .log_factor = *log_factor_,
                                        .decay_minutes = *decay_minutes_});
  parts_.calls.set_gate(gate_rank::memory, *this, *limit_ > 0);
  meter_.refresh();
  out_of_memory_ = false;
  if (is_exceeded()) parts_.calls.after_command([this] { make_room(); });
  return std::nullopt;
}

verdict memory_limit::check(const call& incoming) {
  if (incoming.client.role == session_role::primary || incoming.origin == call_origin::transaction) {
    return verdict::proceed();
  }
  if (incoming.origin == call_origin::client && !parts_.calls.is_suspended()) {
    out_of_memory_ = is_exceeded() && !make_room_before(incoming.client);
  }
  if (!out_of_memory_ || incoming.origin == call_origin::retry) return verdict::proceed();

  if (!has(parts_.calls.flags_of(incoming), command_flag::denyoom)) return verdict::proceed();
  return verdict::refuse("OOM command not allowed when used memory > 'maxmemory'.");
}

bool memory_limit::make_room_before(session& client) {
  if (client.replying != reply_mode::on) return make_room();
  // Evictions come before the command, and so do the invalidations that they push to its client.
  client.end_reply();
  const bool has_room = make_room();
  client.begin_reply();
  return has_room;
}

bool memory_limit::make_room() {
  const keyspace_state& data = parts_.keys.state();
  if (*policy_ == policy::noeviction) return false;
  if (data.removal_holds > 0 || data.replaying) return true;

  // Going a thousandth below the limit evicts a run of victims while they are still in the cache from their choosing.
  constexpr std::size_t most_bytes_between_looks = 32UZ * 1024;
  const auto limit = static_cast<std::size_t>(*limit_);
  const delay_timer timed{parts_.schedule, "eviction-cycle"};
  const time_slice slice;
  while (is_exceeded()) {
    if (slice.used_up()) {
      go_on_in_background();
      break;
    }
    if (!evict(std::min(meter_.used() - limit + limit / 1024, most_bytes_between_looks), slice)) return false;
  }
  return true;
}

void memory_limit::go_on_in_background() {
  if (std::exchange(evicting_in_background_, true)) return;
  parts_.schedule.run_in_slices([this](const time_slice& /*own*/) {
    evicting_in_background_ = false;
    make_room();
    return false;
  });
}

bool memory_limit::evict(std::size_t bytes, const time_slice& slice) {
  constexpr std::uint64_t keys_between_looks = 64;
  for (std::size_t freed = 0; freed < bytes;) {
    const std::optional<victim_picker::victim> victim = victims_.next();
    if (!victim) return freed > 0;
    key_editor key = parts_.keys[victim->database].edit(victim->key);
    if (!key.exists()) return true;
    freed += key.current()->heap_bytes();
    key.drop(event_class::evicted, "evicted");
    if (++evicted_keys_ % keys_between_looks == 0 && slice.used_up()) break;
  }
  return true;
}

}  // namespace strandkv::store
