#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "store/support/clock.hpp"

namespace strandkv::store {

/// How fast a counter grew over its last few samples.
class rate_meter {
 public:
  void sample(std::uint64_t total, unix_ms now) {
    // A counter that went back was reset.
    if (total < samples_[newest_].total || samples_[newest_].time == 0) samples_.fill({total, now});
    newest_ = (newest_ + 1) % samples_.size();
    samples_[newest_] = {total, now};
  }

  double per_second() const {
    const reading& oldest = samples_[(newest_ + 1) % samples_.size()];
    const unix_ms span = samples_[newest_].time - oldest.time;
    return span > 0 ? 1000 * static_cast<double>(samples_[newest_].total - oldest.total) / static_cast<double>(span)
                    : 0;
  }

 private:
  struct reading {
    std::uint64_t total = 0;
    unix_ms time = 0;
  };

  std::array<reading, 16> samples_{};
  std::size_t newest_ = 0;
};

}  // namespace strandkv::store
