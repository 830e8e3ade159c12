#pragma once

namespace strandkv::store {

class command_table;
class key_tracker;
class session_registry;

void add_tracking_commands(command_table& commands, key_tracker& tracker, session_registry& sessions);

}  // namespace strandkv::store
