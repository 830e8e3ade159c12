#include "store/commands/keys/key_commands.hpp"

#include "store/commands/families.hpp"
#include "store/core.hpp"

namespace strandkv::store {

void add_key_commands(core& parts) {
  add_presence_commands(parts.commands);
  add_expiry_commands(parts.commands);
  add_database_commands(parts.commands);
  add_key_listing_commands(parts.commands);
  add_relocation_commands(parts.commands);
  add_object_commands(parts.commands);
}

}  // namespace strandkv::store
