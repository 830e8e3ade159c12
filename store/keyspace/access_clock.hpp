#pragma once

#include <cstdint>

#include "store/keyspace/record.hpp"
#include "store/support/random.hpp"

namespace strandkv::store {

/// Keeps how a key is used in the 16 bits that a record has for it, in one of two ways.
///
/// Recency: a recent time is in seconds. Before those wrap around, `age` turns it into units of 17 minutes, which
/// reach back a year. Frequency: a logarithmic counter, and the period in which it last decayed.
class access_clock {
 public:
  /// Every record must be given to `age` at least this often.
  static constexpr std::int64_t ageing_period_seconds = 3600;

  struct policy {
    bool frequency = false;
    /// Only writes count as a use.
    bool writes_only = false;
    std::int64_t log_factor = 10;
    std::int64_t decay_minutes = 1;
  };

  const policy& rules() const { return rules_; }
  void set_rules(const policy& rules) { rules_ = rules; }
  void set_time(unix_ms now) { seconds_ = now / 1000; }

  void note_creation(record& key) const { rules_.frequency ? set_frequency(key, first_frequency) : stamp(key); }
  void note_read(record& key) {
    if (!rules_.writes_only) note_write(key);
  }
  void note_write(record& key) { rules_.frequency ? count_use(key) : stamp(key); }

  std::int64_t idle_seconds(const record& key) const;
  void set_idle_seconds(record& key, std::int64_t idle) const;
  /// From 0 to 255.
  std::int64_t frequency(const record& key) const;
  void set_frequency(record& key, std::int64_t frequency) const;
  void age(record& key) const;

 private:
  static constexpr std::int64_t time_mask = 0x7fff;
  /// Above zero, so that a new key has time to prove itself.
  static constexpr std::int64_t first_frequency = 5;

  void stamp(record& key) const {
    // A store would dirty the cache line even if it changed nothing.
    const auto now = static_cast<std::uint16_t>(seconds_ & time_mask);
    if (key.access_stamp() != now) key.set_access_stamp(now);
  }
  void count_use(record& key);
  std::int64_t period_now() const { return rules_.decay_minutes == 0 ? 0 : seconds_ / 60 / rules_.decay_minutes; }

  policy rules_;
  std::int64_t seconds_ = 0;
  random_source random_;
};

}  // namespace strandkv::store
