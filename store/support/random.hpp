#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

namespace strandkv::store {

/// A seed that clients cannot predict, and that differs from call to call.
std::uint64_t fresh_seed();

/// A small, fast generator (SplitMix64) for sampling. Not for secrets.
class random_source {
 public:
  using result_type = std::uint64_t;

  explicit random_source(std::uint64_t seed = fresh_seed()) : state_{seed} {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  result_type operator()() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

  std::size_t below(std::size_t bound) { return (*this)() % bound; }

 private:
  std::uint64_t state_;
};

}  // namespace strandkv::store
