#pragma once

#include <cstddef>
#include <cstdint>

#include "store/memory/memory_meter.hpp"
#include "store/support/time_slice.hpp"

namespace strandkv::store {

/// Gives memory back after a mass delete. The keys that are left lie scattered over the allocator's pages and pin
/// them, so each is moved once to a new allocation, which packs them, and then the allocator is told to let go.
class compactor {
 public:
  compactor(core& parts, const memory_meter& meter);

  /// Does nothing while a pass is under way.
  void start();

 private:
  bool has_shrunk() const;
  bool is_shrinking() const;
  bool is_freeing() const;
  void start_if_shrunk();
  void update_releasing();
  bool move_some(const time_slice& slice);

  core& parts_;
  const memory_meter& meter_;
  std::size_t high_water_ = 0;
  std::size_t last_seen_ = 0;
  /// The memory at the last tick at which it was not falling.
  std::size_t last_settled_ = 0;
  unsigned falling_ticks_ = 0;
  bool running_ = false;
  /// What `on_packing` was last told.
  bool releasing_ = false;
  std::size_t database_ = 0;
  std::uint64_t cursor_ = 0;
};

}  // namespace strandkv::store
