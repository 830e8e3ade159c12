#include "store/core.hpp"
#include "store/dispatch/handler.hpp"
#include "store/persistence/digest/digest.hpp"

namespace strandkv::store {
namespace {

constexpr command_flag debug_flags = flag::admin | flag::noscript | flag::loading | flag::stale;

void debug_digest(command_context& context, arg_reader& /*args*/, reply_writer& reply) {
  reply.status(digest_of_all(context.keys()).hex());
}
constexpr command_declaration debug_digest_command{debug_digest,
                                                   {.name = "debug|digest",
                                                    .summary = "Gives a fingerprint of all the data.",
                                                    .since = "1.0.0",
                                                    .group = command_group::server,
                                                    .arity = 2,
                                                    .flags = debug_flags}};

void debug_digest_value(command_context& context, arg_reader& args, reply_writer& reply) {
  reply.array(args.remaining());
  for (const std::string_view name : args.take_rest()) {
    // Also of a key that has expired and is still there.
    const record* const key = context.db().table().records.find(name);
    reply.status((key == nullptr ? digest{} : digest_of_value(*key)).hex());
  }
}
constexpr command_declaration debug_digest_value_command{debug_digest_value,
                                                         {.name = "debug|digest-value",
                                                          .syntax = "[key [key ...]]",
                                                          .summary = "Gives a fingerprint of each key's value.",
                                                          .since = "1.0.0",
                                                          .group = command_group::server,
                                                          .arity = -2,
                                                          .flags = debug_flags}};

}  // namespace

void add_digest_commands(core& parts) { parts.commands.add(debug_digest_command, debug_digest_value_command); }

}  // namespace strandkv::store
