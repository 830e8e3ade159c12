#pragma once

namespace strandkv::store {

class blocked_clients;
struct core;

class stream_commands {
 public:
  stream_commands(core& /*parts*/, blocked_clients& /*blocking*/) {}
};

}  // namespace strandkv::store
