#include <optional>

#include "store/commands/lists/list_commands.hpp"

namespace strandkv::store {
namespace {

enum class missing_list : std::uint8_t { create, skip };

template <list_end End, missing_list IfMissing>
void push_elements(command_context& context, arg_reader& args, reply_writer& reply) {
  key_editor key = context.db().edit(args.next());
  if (key.holds_other_than(list::kind)) return reply.error(errors::wrong_type);
  if (IfMissing == missing_list::skip && !key.exists()) return reply.integer(0);

  list& items = key.obtain<list>();
  for (const std::string_view element : args.rest()) items.push(End, element);
  key.changed(event_class::list, push_event(End));
  reply.integer(items.size());
}
constexpr command_declaration lpush_command{push_elements<list_end::front, missing_list::create>,
                                            {.name = "lpush",
                                             .syntax = "key element [element ...]",
                                             .summary = "Adds elements to the front of a list, creating it if need be.",
                                             .since = "1.0.0",
                                             .group = command_group::list,
                                             .arity = -3,
                                             .flags = flag::write | flag::denyoom | flag::fast,
                                             .keys = {key_at(1, key_use::rw | key_use::insert)}}};
constexpr command_declaration rpush_command{push_elements<list_end::back, missing_list::create>,
                                            {.name = "rpush",
                                             .syntax = "key element [element ...]",
                                             .summary = "Adds elements to the back of a list, creating it if need be.",
                                             .since = "1.0.0",
                                             .group = command_group::list,
                                             .arity = -3,
                                             .flags = flag::write | flag::denyoom | flag::fast,
                                             .keys = {key_at(1, key_use::rw | key_use::insert)}}};
constexpr command_declaration lpushx_command{push_elements<list_end::front, missing_list::skip>,
                                             {.name = "lpushx",
                                              .syntax = "key element [element ...]",
                                              .summary = "Adds elements to the front of a list that exists.",
                                              .since = "2.2.0",
                                              .group = command_group::list,
                                              .arity = -3,
                                              .flags = flag::write | flag::denyoom | flag::fast,
                                              .keys = {key_at(1, key_use::rw | key_use::insert)}}};
constexpr command_declaration rpushx_command{push_elements<list_end::back, missing_list::skip>,
                                             {.name = "rpushx",
                                              .syntax = "key element [element ...]",
                                              .summary = "Adds elements to the back of a list that exists.",
                                              .since = "2.2.0",
                                              .group = command_group::list,
                                              .arity = -3,
                                              .flags = flag::write | flag::denyoom | flag::fast,
                                              .keys = {key_at(1, key_use::rw | key_use::insert)}}};

void linsert(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  const bool after = args.accept("AFTER");
  if (!after && !args.accept("BEFORE")) return reply.error(errors::syntax);
  const std::string_view pivot = args.next();

  key_editor key = context.db().edit(name);
  if (key.holds_other_than(list::kind)) return reply.error(errors::wrong_type);
  list* const items = key.find<list>();
  if (items == nullptr) return reply.integer(0);
  std::size_t index = 0;
  for (const std::string_view element : *items) {
    if (element == pivot) break;
    ++index;
  }
  if (index == items->size()) return reply.integer(-1);

  items->insert(after ? index + 1 : index, args.next());
  key.changed(event_class::list, "linsert");
  reply.integer(items->size());
}
constexpr command_declaration linsert_command{linsert,
                                              {.name = "linsert",
                                               .syntax = "key <BEFORE | AFTER> pivot element",
                                               .summary = "Puts an element next to the first one that equals a pivot.",
                                               .since = "2.2.0",
                                               .group = command_group::list,
                                               .arity = 5,
                                               .flags = flag::write | flag::denyoom,
                                               .keys = {key_at(1, key_use::rw | key_use::insert)}}};

void lset(command_context& context, arg_reader& args, reply_writer& reply) {
  key_editor key = context.db().edit(args.next());
  if (key.holds_other_than(list::kind)) return reply.error(errors::wrong_type);
  list* const items = key.find<list>();
  if (items == nullptr) return reply.error(errors::no_such_key);
  const std::optional<std::size_t> index = resolve_list_index(args.integer(), items->size());
  if (args.failed()) return reply.error(args.error());
  if (!index) return reply.error("ERR index out of range");

  items->replace(*index, args.next());
  key.changed(event_class::list, "lset");
  reply.ok();
}
constexpr command_declaration lset_command{lset,
                                           {.name = "lset",
                                            .syntax = "key index element",
                                            .summary = "Replaces the element at an index of a list.",
                                            .since = "1.0.0",
                                            .group = command_group::list,
                                            .arity = 4,
                                            .flags = flag::write | flag::denyoom,
                                            .keys = {key_at(1, key_use::rw | key_use::update)}}};

void lrem(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  const directed_count limit = directed_count::read(args);
  if (args.failed()) return reply.error(args.error());

  key_editor key = context.db().edit(name);
  if (key.holds_other_than(list::kind)) return reply.error(errors::wrong_type);
  list* const items = key.find<list>();
  if (items == nullptr) return reply.integer(0);
  const std::size_t removed = items->remove(args.next(), limit.count == 0 ? items->size() : limit.count, limit.from);
  if (removed > 0) key.changed(event_class::list, "lrem");
  reply.integer(removed);
}
constexpr command_declaration lrem_command{lrem,
                                           {.name = "lrem",
                                            .syntax = "key count element",
                                            .summary = "Removes some or all copies of an element from a list.",
                                            .since = "1.0.0",
                                            .group = command_group::list,
                                            .arity = 4,
                                            .flags = flag::write,
                                            .keys = {key_at(1, key_use::rw | key_use::remove)}}};

void ltrim(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  const std::int64_t start = args.integer();
  const std::int64_t stop = args.integer();
  if (args.failed()) return reply.error(args.error());

  key_editor key = context.db().edit(name);
  if (key.holds_other_than(list::kind)) return reply.error(errors::wrong_type);
  if (list* const items = key.find<list>()) {
    const list_slice kept = list_slice::between(start, stop, items->size());
    if (kept.count == items->size()) context.log_nothing();
    items->drop(list_end::front, kept.first);
    items->drop(list_end::back, items->size() - kept.count);
    key.changed(event_class::list, "ltrim");
  }
  reply.ok();
}
constexpr command_declaration ltrim_command{ltrim,
                                            {.name = "ltrim",
                                             .syntax = "key start stop",
                                             .summary = "Keeps only the elements between two indices.",
                                             .since = "1.0.0",
                                             .group = command_group::list,
                                             .arity = 4,
                                             .flags = flag::write,
                                             .keys = {key_at(1, key_use::rw | key_use::remove)}}};

}  // namespace

void add_list_write_commands(command_table& commands) {
  commands.add(lpush_command, rpush_command, lpushx_command, rpushx_command, linsert_command, lset_command,
               lrem_command, ltrim_command);
}

}  // namespace strandkv::store
