#include "store/server/administration.hpp"

#include "store/core.hpp"

namespace strandkv::store {

administration::administration(core& parts) : guard_{parts.settings}, info_{parts} {
  add_cluster_commands(parts.commands);
  add_command_commands(parts.commands);
  add_config_commands(parts, guard_);
  add_debug_commands(parts, guard_);
  add_server_commands(parts);
}

}  // namespace strandkv::store
