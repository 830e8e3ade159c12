#pragma once

#include "store/transactions/watched_keys.hpp"

namespace strandkv::store {

struct core;

/// MULTI, EXEC, DISCARD and WATCH. The dispatcher does the queueing.
class transactions {
 public:
  explicit transactions(core& parts);

 private:
  watched_keys watched_;
};

}  // namespace strandkv::store
