#include "store/commands/sets/set_commands.hpp"

#include "store/commands/families.hpp"
#include "store/core.hpp"

namespace strandkv::store {

void add_set_commands(core& parts) {
  add_set_read_commands(parts.commands);
  add_set_write_commands(parts.commands);
  add_set_algebra_commands(parts.commands);
}

}  // namespace strandkv::store
