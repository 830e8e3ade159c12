#pragma once

#include "store/dispatch/command.hpp"

namespace strandkv::store {

/// A command's declaration in the shapes of COMMAND INFO and COMMAND DOCS.
void write_command_info(reply_writer& reply, const command& described);
void write_command_docs(reply_writer& reply, const command& described);
void write_key_use(reply_writer& reply, key_use use);

}  // namespace strandkv::store
