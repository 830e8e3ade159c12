#pragma once

namespace strandkv::store {

struct core;

class messaging {
 public:
  explicit messaging(core& /*parts*/) {}
};

}  // namespace strandkv::store
