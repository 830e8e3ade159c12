#include "store/commands/families.hpp"

namespace strandkv::store {

void add_bitmap_commands(core& /*parts*/) {}

}  // namespace strandkv::store
