#pragma once

namespace strandkv::store {

class command_table;

void add_sketch_debug_commands(command_table& table);

}  // namespace strandkv::store
