#include "store/commands/keys/key_commands.hpp"
#include "store/dispatch/handler.hpp"

namespace strandkv::store {
namespace {

// A big value is always freed in the background, so DEL and UNLINK are the same.
void delete_keys(command_context& context, arg_reader& args, reply_writer& reply) {
  std::size_t deleted = 0;
  for (const std::string_view name : args.rest()) {
    key_editor key = context.db().edit(name);
    if (!key.exists()) continue;
    key.erase();
    key.changed(event_class::generic, "del");
    ++deleted;
  }
  reply.integer(deleted);
}
constexpr command_declaration del_command{delete_keys,
                                          {.name = "del",
                                           .syntax = "key [key ...]",
                                           .summary = "Deletes keys, and counts those that existed.",
                                           .since = "1.0.0",
                                           .group = command_group::generic,
                                           .arity = -2,
                                           .flags = flag::write,
                                           .keys = {keys_from(1, key_use::rm | key_use::remove)},
                                           .tips = summed_over_shards}};
constexpr command_declaration unlink_command{delete_keys,
                                             {.name = "unlink",
                                              .syntax = "key [key ...]",
                                              .summary = "Deletes keys, as DEL does.",
                                              .since = "4.0.0",
                                              .group = command_group::generic,
                                              .arity = -2,
                                              .flags = flag::write | flag::fast,
                                              .keys = {keys_from(1, key_use::rm | key_use::remove)},
                                              .tips = summed_over_shards}};

template <lookup Purpose>
void count_existing(command_context& context, arg_reader& args, reply_writer& reply) {
  reply.integer(std::ranges::count_if(
      args.rest(), [&](std::string_view name) { return context.db().find(name, Purpose) != nullptr; }));
}
constexpr command_declaration exists_command{count_existing<lookup::inspect>,
                                             {.name = "exists",
                                              .syntax = "key [key ...]",
                                              .summary = "Counts how many of the keys exist.",
                                              .since = "1.0.0",
                                              .group = command_group::generic,
                                              .arity = -2,
                                              .flags = flag::readonly | flag::fast,
                                              .keys = {keys_from(1, key_use::ro)},
                                              .tips = summed_over_shards}};
constexpr command_declaration touch_command{count_existing<lookup::read>,
                                            {.name = "touch",
                                             .syntax = "key [key ...]",
                                             .summary = "Marks keys as just used, and counts those that exist.",
                                             .since = "3.2.1",
                                             .group = command_group::generic,
                                             .arity = -2,
                                             .flags = flag::readonly | flag::fast,
                                             .keys = {keys_from(1, key_use::ro)},
                                             .tips = summed_over_shards}};

void type_of_key(command_context& context, arg_reader& args, reply_writer& reply) {
  const record* const key = context.db().find(args.next(), lookup::inspect);
  reply.status(key == nullptr ? "none" : name_of(key->type()));
}
constexpr command_declaration type_command{type_of_key,
                                           {.name = "type",
                                            .syntax = "key",
                                            .summary = "Names the type of a key's value.",
                                            .since = "1.0.0",
                                            .group = command_group::generic,
                                            .arity = 2,
                                            .flags = flag::readonly | flag::fast,
                                            .keys = {key_at(1, key_use::ro)}}};

}  // namespace

void add_presence_commands(command_table& table) {
  table.add(del_command, unlink_command, exists_command, touch_command, type_command);
}

}  // namespace strandkv::store
