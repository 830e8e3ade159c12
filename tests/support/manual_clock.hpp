#pragma once

#include <atomic>
#include <chrono>

#include "store/support/clock.hpp"

namespace strandkv::test {

class manual_clock final : public store::clock {
 public:
  /// 2030-01-01, 00:00 UTC.
  static constexpr store::unix_ms start = 1'893'456'000'000;

  std::chrono::system_clock::time_point now() const override {
    return std::chrono::system_clock::time_point{std::chrono::milliseconds{now_.load()}};
  }
  void advance(std::chrono::milliseconds time) { now_ += time.count(); }

 private:
  std::atomic<store::unix_ms> now_{start};
};

}  // namespace strandkv::test
