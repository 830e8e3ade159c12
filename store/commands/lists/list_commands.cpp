#include "store/commands/families.hpp"

namespace strandkv::store {

void add_list_commands(core& /*parts*/, blocked_clients& /*blocking*/) {}

}  // namespace strandkv::store
