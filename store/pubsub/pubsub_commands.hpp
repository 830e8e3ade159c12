#pragma once

namespace strandkv::store {

class broker;
class command_table;

void add_pubsub_commands(command_table& commands, broker& hub);

}  // namespace strandkv::store
