#pragma once

#include <chrono>

namespace strandkv::store {

/// The share of the strand that one piece of work may take before it lets other handlers run.
class time_slice {
 public:
  static constexpr std::chrono::microseconds usual_length{1000};

  explicit time_slice(std::chrono::microseconds length = usual_length)
      : end_{std::chrono::steady_clock::now() + length} {}

  /// Reads a clock, so ask once per few microseconds of work.
  bool used_up() const { return std::chrono::steady_clock::now() >= end_; }

 private:
  std::chrono::steady_clock::time_point end_;
};

}  // namespace strandkv::store
