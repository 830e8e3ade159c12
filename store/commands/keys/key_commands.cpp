#include "store/commands/families.hpp"

namespace strandkv::store {

void add_key_commands(core& /*parts*/) {}

}  // namespace strandkv::store
