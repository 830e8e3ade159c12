#pragma once

#include <chrono>
#include <cstdint>

namespace strandkv::store {

/// When to sync a long file while it is being written. A big sync is a burst of work for the system, which stalls
/// clients; many small ones are slow on a disk that takes long over each. So they are as small as the disk allows.
class sync_pace {
 public:
  using time_point = std::chrono::steady_clock::time_point;

  static constexpr std::uint64_t fewest_bytes = std::uint64_t{1024} * 1024;
  static constexpr std::uint64_t most_bytes = 16 * fewest_bytes;

  bool is_due(std::uint64_t file_size, time_point now) const {
    return file_size - synced_size_ >= (now < rested_at_ ? most_bytes : fewest_bytes);
  }
  void note_sync(std::uint64_t file_size, time_point began, time_point ended) {
    synced_size_ = file_size;
    // Small syncs then take no more than a third of the time.
    rested_at_ = ended + 2 * (ended - began);
  }

 private:
  std::uint64_t synced_size_ = 0;
  time_point rested_at_;
};

}  // namespace strandkv::store
