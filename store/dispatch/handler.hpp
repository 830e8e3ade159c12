#pragma once

// What a file of command handlers includes.

#include "store/dispatch/arg_reader.hpp"       // IWYU pragma: export
#include "store/dispatch/command_context.hpp"  // IWYU pragma: export
#include "store/dispatch/command_table.hpp"    // IWYU pragma: export
#include "store/dispatch/errors.hpp"           // IWYU pragma: export

namespace strandkv::store {

using proto::number_text;
/// Short, for declarations.
using flag = command_flag;

/// Replies with a key's string. A big one is shared with the reply, not copied.
STRANDKV_ALWAYS_INLINE inline void reply_with_text(reply_writer& reply, const record& key) {
  if (const proto::shared_bytes* const shared = key.shared()) return reply.bulk(*shared);
  reply.bulk(key.text());
}

/// The handler of every HELP subcommand: it lists the parent's subcommands from their declarations.
void reply_with_help(command_context& context, arg_reader& args, reply_writer& reply);

constexpr command_declaration<> help_command(std::string_view name, std::string_view since, command_group group,
                                             command_flag flags = flag::loading | flag::stale) {
  return {
      reply_with_help,
      {.name = name, .summary = "Lists the subcommands.", .since = since, .group = group, .arity = 2, .flags = flags}};
}

}  // namespace strandkv::store
