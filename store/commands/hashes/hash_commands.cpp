#include "store/commands/hashes/hash_commands.hpp"

#include "store/commands/families.hpp"
#include "store/core.hpp"

namespace strandkv::store {

void add_hash_commands(core& parts) {
  add_hash_read_commands(parts.commands);
  add_hash_write_commands(parts.commands);
  add_field_deadline_commands(parts.commands);
}

}  // namespace strandkv::store
