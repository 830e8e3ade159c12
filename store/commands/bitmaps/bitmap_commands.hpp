#pragma once

namespace strandkv::store {

class command_table;
class request_runner;

// One for each file of commands in this folder. `limits` knows how long a string may be.
void add_bit_commands(command_table& table, request_runner& limits);
void add_bitop_commands(command_table& table);
void add_bitfield_commands(command_table& table, request_runner& limits);

}  // namespace strandkv::store
