#include "store/commands/families.hpp"

namespace strandkv::store {

void add_sorted_set_commands(core& /*parts*/, blocked_clients& /*blocking*/) {}

}  // namespace strandkv::store
