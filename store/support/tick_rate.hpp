#pragma once

#include <chrono>
#include <cstdint>

#include "store/platform/cpu.hpp"

namespace strandkv::store {

/// Converts `platform::ticks` to time, by holding them against the steady clock.
class tick_rate {
 public:
  tick_rate() {
    while (std::chrono::steady_clock::now() - start_time_ < std::chrono::microseconds{50}) {
    }
    refine();
  }

  /// The longer since construction, the more exact the rate.
  void refine() {
    const std::chrono::duration<double, std::micro> passed = std::chrono::steady_clock::now() - start_time_;
    microseconds_per_tick_ = passed.count() / static_cast<double>(platform::ticks() - start_ticks_);
  }

  double microseconds(std::uint64_t ticks) const { return static_cast<double>(ticks) * microseconds_per_tick_; }
  std::uint64_t ticks(std::chrono::microseconds time) const {
    return static_cast<std::uint64_t>(static_cast<double>(time.count()) / microseconds_per_tick_);
  }

 private:
  std::chrono::steady_clock::time_point start_time_ = std::chrono::steady_clock::now();
  std::uint64_t start_ticks_ = platform::ticks();
  double microseconds_per_tick_ = 0;
};

}  // namespace strandkv::store
