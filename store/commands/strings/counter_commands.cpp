#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "store/commands/strings/expiry_option.hpp"
#include "store/commands/strings/string_commands.hpp"
#include "store/dispatch/handler.hpp"
#include "store/numeric/checked.hpp"
#include "store/numeric/extended_float.hpp"

namespace strandkv::store {
namespace {

void add_to_counter(command_context& context, reply_writer& reply, std::string_view name, std::int64_t increment) {
  key_editor key = context.db().edit(name);
  if (key.holds_other_than(value_type::string)) return reply.error(errors::wrong_type);
  std::optional<std::int64_t> old = key.exists() ? proto::parse_integer(key.current()->text()) : 0;
  if (!old) return reply.error(errors::not_integer);
  std::optional<std::int64_t> sum = checked_sum(*old, increment);
  if (!sum) return reply.error(errors::increment_overflow);

  key.update_text(number_text{*sum});
  key.changed(event_class::string, "incrby");
  reply.integer(*sum);
}

void incr(command_context& context, arg_reader& args, reply_writer& reply) {
  add_to_counter(context, reply, args.next(), 1);
}
constexpr command_declaration incr_command{incr,
                                           {.name = "incr",
                                            .syntax = "key",
                                            .summary = "Adds one to the integer at a key.",
                                            .since = "1.0.0",
                                            .group = command_group::string,
                                            .arity = 2,
                                            .flags = flag::write | flag::denyoom | flag::fast | flag::instant,
                                            .keys = {key_at(1, key_use::modify)}}};

void decr(command_context& context, arg_reader& args, reply_writer& reply) {
  add_to_counter(context, reply, args.next(), -1);
}
constexpr command_declaration decr_command{decr,
                                           {.name = "decr",
                                            .syntax = "key",
                                            .summary = "Subtracts one from the integer at a key.",
                                            .since = "1.0.0",
                                            .group = command_group::string,
                                            .arity = 2,
                                            .flags = flag::write | flag::denyoom | flag::fast | flag::instant,
                                            .keys = {key_at(1, key_use::modify)}}};

void incrby(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  const std::int64_t increment = args.integer();
  if (args.failed()) return reply.error(args.error());
  add_to_counter(context, reply, name, increment);
}
constexpr command_declaration incrby_command{incrby,
                                             {.name = "incrby",
                                              .syntax = "key increment",
                                              .summary = "Adds to the integer at a key.",
                                              .since = "1.0.0",
                                              .group = command_group::string,
                                              .arity = 3,
                                              .flags = flag::write | flag::denyoom | flag::fast | flag::instant,
                                              .keys = {key_at(1, key_use::modify)}}};

void decrby(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  const std::int64_t decrement = args.integer();
  if (decrement == std::numeric_limits<std::int64_t>::min()) args.fail("ERR decrement would overflow");
  if (args.failed()) return reply.error(args.error());
  add_to_counter(context, reply, name, -decrement);
}
constexpr command_declaration decrby_command{decrby,
                                             {.name = "decrby",
                                              .syntax = "key decrement",
                                              .summary = "Subtracts from the integer at a key.",
                                              .since = "1.0.0",
                                              .group = command_group::string,
                                              .arity = 3,
                                              .flags = flag::write | flag::denyoom | flag::fast | flag::instant,
                                              .keys = {key_at(1, key_use::modify)}}};

void incrbyfloat(command_context& context, arg_reader& args, reply_writer& reply) {
  key_editor key = context.db().edit(args.next());
  if (key.holds_other_than(value_type::string)) return reply.error(errors::wrong_type);
  const std::optional<extended_float> old =
      key.exists() ? extended_float::parse(key.current()->text()) : extended_float{};
  const std::optional<extended_float> increment = extended_float::parse(args.next());
  if (!old || !increment) return reply.error(errors::not_float);
  const extended_float sum = *old + *increment;
  if (!sum.is_finite()) return reply.error(errors::increment_not_finite);

  const std::string text = sum.text();
  key.update_text(text);
  key.changed(event_class::string, "incrbyfloat");
  // A Redis on another processor would round differently.
  log_as_set(context, key.key(), text, key.deadline(), /*kept=*/true);
  reply.bulk(text);
}
constexpr command_declaration incrbyfloat_command{incrbyfloat,
                                                  {.name = "incrbyfloat",
                                                   .syntax = "key increment",
                                                   .summary = "Adds to the floating-point number at a key.",
                                                   .since = "2.6.0",
                                                   .group = command_group::string,
                                                   .arity = 3,
                                                   .flags = flag::write | flag::denyoom | flag::fast,
                                                   .keys = {key_at(1, key_use::modify)}}};

}  // namespace

void add_counter_commands(command_table& table) {
  table.add(incr_command, decr_command, incrby_command, decrby_command, incrbyfloat_command);
}

}  // namespace strandkv::store
