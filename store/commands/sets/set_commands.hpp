#pragma once

#include "store/dispatch/command_table.hpp"

namespace strandkv::store {

void add_set_read_commands(command_table& commands);
void add_set_write_commands(command_table& commands);
void add_set_algebra_commands(command_table& commands);

}  // namespace strandkv::store
