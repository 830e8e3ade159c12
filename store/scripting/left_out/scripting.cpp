// What a build without scripting compiles in place of the parent folder.

#include "store/scripting/scripting.hpp"

namespace strandkv::store {

class scripting::feature {};

scripting::scripting(core& /*parts*/) {}

scripting::~scripting() = default;

library_store* scripting::libraries() { return nullptr; }

void scripting::abandon_script() {}

}  // namespace strandkv::store
