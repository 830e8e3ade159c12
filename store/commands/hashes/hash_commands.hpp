#pragma once

#include "store/dispatch/command_table.hpp"

namespace strandkv::store {

void add_hash_read_commands(command_table& commands);
void add_hash_write_commands(command_table& commands);
void add_field_deadline_commands(command_table& commands);

}  // namespace strandkv::store
