#pragma once

#include <cstdint>

#include "store/dispatch/call.hpp"
#include "store/memory/memory_meter.hpp"
#include "store/memory/victim_picker.hpp"

namespace strandkv::store {

/// `maxmemory`: evicts before a command runs, and refuses what would add data while it cannot.
class memory_limit final : private command_gate {
 public:
  memory_limit(core& parts, memory_meter& meter);

 private:
  enum class policy : std::uint8_t {
    volatile_lru,
    volatile_lfu,
    volatile_random,
    volatile_ttl,
    volatile_lrm,
    allkeys_lru,
    allkeys_lfu,
    allkeys_random,
    allkeys_lrm,
    noeviction,
  };

  verdict check(const call& incoming) override;
  refusal apply_settings();
  bool is_exceeded() const { return *limit_ > 0 && meter_.used() > static_cast<std::size_t>(*limit_); }
  /// Evicts for a slice, and goes on in the background if that was not enough. False if nothing can be evicted.
  bool make_room();
  bool make_room_before(session& client);
  void go_on_in_background();
  void time_excess();
  /// False if there was nothing to evict.
  bool evict(std::size_t bytes, const time_slice& slice);

  core& parts_;
  memory_meter& meter_;
  victim_picker victims_;
  integer_setting limit_;
  choice_setting<policy> policy_;
  integer_setting samples_;
  integer_setting log_factor_;
  integer_setting decay_minutes_;
  /// As of the start of the client's command, which also holds for what that command calls.
  bool out_of_memory_ = false;
  bool evicting_in_background_ = false;
  std::uint64_t evicted_keys_ = 0;
  unix_ms last_tick_ = 0;
  std::uint64_t total_exceeded_ms_ = 0;
  std::uint64_t current_exceeded_ms_ = 0;
};

}  // namespace strandkv::store
