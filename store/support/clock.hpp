#pragma once

#include <chrono>
#include <cstdint>
#include <limits>

namespace strandkv::store {

/// Milliseconds since 1970: the unit of deadlines in commands and files.
using unix_ms = std::int64_t;

/// The deadline of what does not expire.
inline constexpr unix_ms never = std::numeric_limits<unix_ms>::max();

/// The source of the time that deadlines and timeouts are held against.
class clock {
 public:
  virtual ~clock() = default;
  virtual std::chrono::system_clock::time_point now() const = 0;

  unix_ms now_ms() const { return std::chrono::floor<std::chrono::milliseconds>(now().time_since_epoch()).count(); }
};

class system_clock final : public clock {
 public:
  std::chrono::system_clock::time_point now() const override { return std::chrono::system_clock::now(); }
};

}  // namespace strandkv::store
