#pragma once

#include <algorithm>
#include <cstdint>

#include "store/keyspace/record.hpp"

namespace strandkv::store {

/// Keeps the time of a key's last use in the 16 bits that a record has for it. A recent time is in seconds. Before
/// those wrap around, `age` turns it into units of 17 minutes, which reach back a year.
class access_clock {
 public:
  /// Every record must be given to `age` at least this often.
  static constexpr std::int64_t ageing_period_seconds = 3600;

  void set_time(unix_ms now) { seconds_ = now / 1000; }

  void touch(record& key) const {
    // A store would dirty the cache line even if it changed nothing.
    const auto stamp = static_cast<std::uint16_t>(seconds_ & time_mask);
    if (key.access_stamp() != stamp) key.set_access_stamp(stamp);
  }

  std::int64_t idle_seconds(const record& key) const {
    const std::int64_t stamp = key.access_stamp();
    if ((stamp & coarse_flag) == 0) return (seconds_ - stamp) & time_mask;
    return ((seconds_ / coarse_unit - stamp) & time_mask) * coarse_unit;
  }

  void set_idle_seconds(record& key, std::int64_t idle) const {
    const std::int64_t then = seconds_ - std::min(idle, (time_mask - 16) * coarse_unit);
    const bool recent = idle < time_mask / 2;
    key.set_access_stamp(
        static_cast<std::uint16_t>(recent ? then & time_mask : ((then / coarse_unit) & time_mask) | coarse_flag));
  }

  void age(record& key) const { set_idle_seconds(key, idle_seconds(key)); }

 private:
  static constexpr std::int64_t coarse_flag = 0x8000;
  static constexpr std::int64_t time_mask = 0x7fff;
  static constexpr std::int64_t coarse_unit = 1024;

  std::int64_t seconds_ = 0;
};

}  // namespace strandkv::store
