#include "store/commands/families.hpp"

namespace strandkv::store {

void add_set_commands(core& /*parts*/) {}

}  // namespace strandkv::store
