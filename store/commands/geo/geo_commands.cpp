#include "store/commands/families.hpp"

namespace strandkv::store {

void add_geo_commands(core& /*parts*/) {}

}  // namespace strandkv::store
