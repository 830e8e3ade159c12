#include "store/commands/families.hpp"
#include "store/core.hpp"
#include "store/dispatch/handler.hpp"

namespace strandkv::store {
namespace {

void get(command_context& context, arg_reader& args, reply_writer& reply) {
  const record* const key = context.db().find(args.next());
  if (key == nullptr) return reply.null();
  if (key->type() != value_type::string) return reply.error(errors::wrong_type);
  reply_with_text(reply, *key);
}
constexpr command_declaration get_command{get,
                                          {.name = "get",
                                           .syntax = "key",
                                           .summary = "Gives the string at a key.",
                                           .since = "1.0.0",
                                           .group = command_group::string,
                                           .arity = 2,
                                           .flags = flag::readonly | flag::fast,
                                           .keys = {key_at(1, key_use::read)}}};

void set(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, text] = args.take<2>();
  args.expect_end();
  if (args.failed()) return reply.error(args.error());

  key_editor key = context.db().edit(name);
  key.assign_text(text);
  key.changed(event_class::string, "set");
  reply.ok();
}
constexpr command_declaration set_command{set,
                                          {.name = "set",
                                           .syntax = "key value",
                                           .summary = "Stores a string at a key, whatever it held.",
                                           .since = "1.0.0",
                                           .group = command_group::string,
                                           .arity = -3,
                                           .flags = flag::write | flag::denyoom,
                                           .keys = {key_at(1, key_use::modify | key_use::variable_flags)}}};

}  // namespace

void add_string_commands(core& parts) { parts.commands.add(get_command, set_command); }

}  // namespace strandkv::store
