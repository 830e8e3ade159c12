#pragma once

#include "store/core.hpp"
#include "store/dispatch/handler.hpp"

namespace strandkv::store {

class administration {
 public:
  explicit administration(core& parts) {
    parts.commands.add(
        command_declaration<>{
            [](command_context&, arg_reader&, reply_writer& reply) { reply.status("PONG"); },
            {.name = "ping", .summary = "", .since = "", .group = command_group::connection, .arity = -1}},
        command_declaration{nullptr,
                            {.name = "debug",
                             .summary = "",
                             .since = "",
                             .group = command_group::server,
                             .arity = -2,
                             .flags = flag::admin | flag::private_subcommands}},
        command_declaration{
            nullptr, {.name = "client", .summary = "", .since = "", .group = command_group::connection, .arity = -2}});
  }
};

}  // namespace strandkv::store
