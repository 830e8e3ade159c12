#include "store/commands/families.hpp"

namespace strandkv::store {

void add_hyperloglog_commands(core& /*parts*/) {}

}  // namespace strandkv::store
