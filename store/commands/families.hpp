#pragma once

namespace strandkv::store {

class blocked_clients;
struct core;

// Each family of commands has a folder here.
void add_key_commands(core& parts);
void add_string_commands(core& parts);
void add_bitmap_commands(core& parts);
void add_hyperloglog_commands(core& parts);
void add_hash_commands(core& parts);
void add_set_commands(core& parts);
void add_list_commands(core& parts, blocked_clients& blocking);
void add_sorted_set_commands(core& parts, blocked_clients& blocking);
void add_geo_commands(core& parts);
void add_sort_commands(core& parts);

}  // namespace strandkv::store
