#pragma once

#include "store/server/protection.hpp"
#include "store/server/server_info.hpp"

namespace strandkv::store {

class command_table;

/// The commands about the server itself: COMMAND, CONFIG, INFO, DEBUG and a few small ones.
class administration {
 public:
  explicit administration(core& parts);

  protection& guard() { return guard_; }

 private:
  protection guard_;
  server_info info_;
};

void add_cluster_commands(command_table& commands);
void add_command_commands(command_table& commands);
void add_config_commands(core& parts, protection& guard);
void add_debug_commands(core& parts, protection& guard);
void add_server_commands(core& parts);

}  // namespace strandkv::store
