#pragma once

namespace strandkv::store {

struct core;

class transactions {
 public:
  explicit transactions(core& /*parts*/) {}
};

}  // namespace strandkv::store
