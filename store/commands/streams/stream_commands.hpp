#pragma once

#include "store/commands/streams/stream_settings.hpp"

namespace strandkv::store {

class blocked_clients;
struct core;

/// Adds the commands of streams, and owns their settings.
class stream_commands {
 public:
  stream_commands(core& parts, blocked_clients& blocking);

 private:
  stream_settings settings_;
};

}  // namespace strandkv::store
