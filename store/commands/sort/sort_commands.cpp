#include "store/commands/families.hpp"

namespace strandkv::store {

void add_sort_commands(core& /*parts*/) {}

}  // namespace strandkv::store
