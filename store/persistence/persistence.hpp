#pragma once

#include "store/core.hpp"

namespace strandkv::store {

class data_folder;
class snapshots;

class persistence {
 public:
  persistence(core& parts, data_folder& /*folder*/, snapshots& /*saving*/) : host_{parts.host} {}
  void start() {}
  void write_log() {}
  refusal request_shutdown() {
    host_.shut_down({});
    return {};
  }
  refusal close() { return {}; }

 private:
  engine_host& host_;
};

}  // namespace strandkv::store
