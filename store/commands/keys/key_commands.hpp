#pragma once

#include <string_view>

namespace strandkv::store {

class command_table;

/// For a command whose keys may lie on several servers, and whose counts add up.
inline constexpr std::string_view summed_over_shards = "request_policy:multi_shard response_policy:agg_sum";

// One for each file of commands in this folder.
void add_presence_commands(command_table& table);
void add_expiry_commands(command_table& table);
void add_database_commands(command_table& table);
void add_key_listing_commands(command_table& table);
void add_relocation_commands(command_table& table);
void add_object_commands(command_table& table);

}  // namespace strandkv::store
