#pragma once

#include <cstdint>
#include <limits>
#include <optional>

namespace strandkv::store {

// These give nothing if the result does not fit.

constexpr std::optional<std::int64_t> checked_sum(std::int64_t left, std::int64_t right) {
  using limits = std::numeric_limits<std::int64_t>;
  if (right > 0 ? left > limits::max() - right : left < limits::min() - right) return std::nullopt;
  return left + right;
}

constexpr std::optional<std::int64_t> checked_difference(std::int64_t left, std::int64_t right) {
  using limits = std::numeric_limits<std::int64_t>;
  if (right < 0 ? left > limits::max() + right : left < limits::min() + right) return std::nullopt;
  return left - right;
}

}  // namespace strandkv::store
