#pragma once

#include "store/memory/compactor.hpp"
#include "store/memory/memory_limit.hpp"
#include "store/memory/memory_meter.hpp"

namespace strandkv::store {

/// Counting, limiting and returning memory, and the MEMORY command.
class memory_management {
 public:
  memory_management(core& parts, const client_limits& clients);

 private:
  memory_meter meter_;
  memory_limit limit_;
  compactor compactor_;
};

}  // namespace strandkv::store
