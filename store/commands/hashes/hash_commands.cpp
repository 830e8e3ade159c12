#include "store/commands/families.hpp"

namespace strandkv::store {

void add_hash_commands(core& /*parts*/) {}

}  // namespace strandkv::store
