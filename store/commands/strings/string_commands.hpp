#pragma once

namespace strandkv::store {

class command_table;
class request_runner;

// One for each file of commands in this folder. `limits` knows how long a string may be.
void add_string_read_commands(command_table& table);
void add_string_write_commands(command_table& table);
void add_multiple_write_commands(command_table& table);
void add_counter_commands(command_table& table);
void add_bounded_counter_commands(command_table& table);
void add_substring_commands(command_table& table, request_runner& limits);
void add_subsequence_commands(command_table& table, request_runner& limits);

}  // namespace strandkv::store
