#include <algorithm>
#include <limits>
#include <string>

#include "store/commands/hashes/field_arguments.hpp"
#include "store/commands/hashes/field_log.hpp"
#include "store/commands/hashes/hash_commands.hpp"
#include "store/commands/hashes/live_hash.hpp"
#include "store/numeric/extended_float.hpp"

namespace strandkv::store {
namespace {

/// Without a `deadline`, each field keeps its own. Returns how many fields are new.
std::size_t set_fields(key_editor& key, arguments pairs, const field_names& names, std::optional<unix_ms> deadline) {
  auto& fields = key.obtain<field_hash>();
  std::size_t added = 0;
  for (std::size_t index = 0; index < pairs.size(); index += 2) {
    const std::string_view name = pairs[index];
    if (fields.set(name, pairs[index + 1], deadline ? *deadline : fields.find(name).value_or(hash_field{}).deadline)) {
      ++added;
    }
  }
  key.changed(event_class::hash, "hset", names.all());
  return added;
}

template <bool RepliesWithCount>
void hset(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  if (args.remaining() % 2 != 0) return reply.error(errors::wrong_arity(context.name()));
  key_editor key = context.db().edit(name);
  if (key.holds_other_than(value_type::hash)) return reply.error(errors::wrong_type);

  const field_names names = field_names::of_pairs(args.rest());
  prepare_fields(context, key, names.all());
  const std::size_t added = set_fields(key, args.rest(), names, never);
  RepliesWithCount ? reply.integer(added) : reply.ok();
}
constexpr command_declaration hset_command{&hset<true>,
                                           {.name = "hset",
                                            .syntax = "key field value [field value ...]",
                                            .summary = "Stores values in fields, and counts the fields that are new.",
                                            .since = "2.0.0",
                                            .group = command_group::hash,
                                            .arity = -4,
                                            .flags = flag::write | flag::denyoom | flag::fast,
                                            .keys = {key_at(1, key_use::rw | key_use::update)},
                                            .element = 2}};
constexpr command_declaration hmset_command{&hset<false>,
                                            {.name = "hmset",
                                             .syntax = "key field value [field value ...]",
                                             .summary = "Stores values in fields.",
                                             .since = "2.0.0",
                                             .group = command_group::hash,
                                             .arity = -4,
                                             .flags = flag::write | flag::denyoom | flag::fast,
                                             .keys = {key_at(1, key_use::rw | key_use::update)},
                                             .element = 2}};

void hsetnx(command_context& context, arg_reader& args, reply_writer& reply) {
  key_editor key = context.db().edit(args.next());
  if (key.holds_other_than(value_type::hash)) return reply.error(errors::wrong_type);

  const field_names names = field_names::of_pairs(args.rest());
  if (find_field(prepare_fields(context, key, names.all()), args.peek())) return reply.integer(0);
  reply.integer(set_fields(key, args.rest(), names, never));
}
constexpr command_declaration hsetnx_command{hsetnx,
                                             {.name = "hsetnx",
                                              .syntax = "key field value",
                                              .summary = "Stores a value in a field that does not exist yet.",
                                              .since = "2.0.0",
                                              .group = command_group::hash,
                                              .arity = 4,
                                              .flags = flag::write | flag::denyoom | flag::fast,
                                              .keys = {key_at(1, key_use::rw | key_use::insert)},
                                              .element = 2}};

void hsetex(command_context& context, arg_reader& args, reply_writer& reply) {
  using enum field_access_request::condition;
  const std::string_view key_name = args.next();
  const field_access_request request = read_field_access(context, args, field_access::set);
  if (args.failed()) return reply.error(args.error());
  key_editor key = context.db().edit(key_name);
  if (key.holds_other_than(value_type::hash)) return reply.error(errors::wrong_type);

  const field_names names = field_names::of_pairs(request.words);
  const field_hash* const fields = prepare_fields(context, key, names.all());
  const auto meets_condition = [&](std::string_view name) {
    return request.only == always || find_field(fields, name).has_value() == (request.only == if_all_exist);
  };
  if (!std::ranges::all_of(names.all(), meets_condition)) return reply.integer(0);

  set_fields(key, request.words, names, request.deadline);
  const unix_ms deadline = request.deadline.value_or(never);
  if (context.keys().is_too_late(deadline)) {
    for (const std::string_view name : names.all()) key.find<field_hash>()->erase(name);
    report_removed_fields(context, key, names.all());
  } else if (deadline != never) {
    key.announce(event_class::hash, "hexpire", names.all());
    log_with_fields(context,
                    {"HSETEX", key_name, "PXAT", number_text{deadline}, "FIELDS", number_text{names.all().size()}},
                    request.words);
  }
  reply.integer(1);
}
constexpr command_declaration hsetex_command{
    hsetex,
    {.name = "hsetex",
     .syntax = "key [FNX | FXX] [EX seconds | PX milliseconds | EXAT unix-time-seconds | "
               "PXAT unix-time-milliseconds | KEEPTTL] FIELDS numfields field value [field value ...]",
     .summary = "Stores values in fields, with a deadline and a condition if given.",
     .since = "8.0.0",
     .group = command_group::hash,
     .arity = -6,
     .flags = flag::write | flag::denyoom | flag::fast,
     .keys = {key_at(1, key_use::rw | key_use::update)},
     .element = -2}};

void hdel(command_context& context, arg_reader& args, reply_writer& reply) {
  key_editor key = context.db().edit(args.next());
  if (key.holds_other_than(value_type::hash)) return reply.error(errors::wrong_type);
  field_hash* const fields = key.find<field_hash>();
  if (fields == nullptr) return reply.integer(0);

  field_names removed;
  for (const std::string_view name : args.rest()) {
    if (fields->erase(name)) removed.add(name);
  }
  if (!removed.empty()) key.changed(event_class::hash, "hdel", removed.all());
  reply.integer(removed.all().size());
}
constexpr command_declaration hdel_command{hdel,
                                           {.name = "hdel",
                                            .syntax = "key field [field ...]",
                                            .summary = "Removes fields, and the key with the last of them.",
                                            .since = "2.0.0",
                                            .group = command_group::hash,
                                            .arity = -3,
                                            .flags = flag::write | flag::fast,
                                            .keys = {key_at(1, key_use::rw | key_use::remove)},
                                            .element = 2}};

void hgetdel(command_context& context, arg_reader& args, reply_writer& reply) {
  key_editor key = context.db().edit(args.next());
  if (key.holds_other_than(value_type::hash)) return reply.error(errors::wrong_type);
  const arguments names = read_field_list(args);
  if (args.failed()) return reply.error(args.error());

  field_hash* const fields = prepare_fields(context, key, names);
  field_names removed;
  reply.array(names.size());
  for (const std::string_view name : names) {
    reply_with_value(reply, find_field(fields, name));
    if (fields != nullptr && fields->erase(name)) removed.add(name);
  }
  report_removed_fields(context, key, removed.all());
}
constexpr command_declaration hgetdel_command{hgetdel,
                                              {.name = "hgetdel",
                                               .syntax = "key FIELDS numfields field [field ...]",
                                               .summary = "Removes fields and gives the values that they had.",
                                               .since = "8.0.0",
                                               .group = command_group::hash,
                                               .arity = -5,
                                               .flags = flag::write | flag::fast,
                                               .keys = {key_at(1, key_use::extract)},
                                               .element = 4}};

/// A missing field counts as zero.
hash_field counter_field(const command_context& context, key_editor& key, std::string_view name) {
  return find_field(prepare_fields(context, key, {&name, 1}), name).value_or(hash_field{.name = name, .value = "0"});
}

void hincrby(command_context& context, arg_reader& args, reply_writer& reply) {
  using limits = std::numeric_limits<std::int64_t>;
  const auto [key_name, name] = args.take<2>();
  const std::int64_t step = args.integer();
  if (args.failed()) return reply.error(args.error());
  key_editor key = context.db().edit(key_name);
  if (key.holds_other_than(value_type::hash)) return reply.error(errors::wrong_type);

  const hash_field field = counter_field(context, key, name);
  std::optional<std::int64_t> old = proto::parse_integer(field.value);
  if (!old) return reply.error("ERR hash value is not an integer");
  if (step > 0 ? *old > limits::max() - step : *old < limits::min() - step) {
    return reply.error(errors::increment_overflow);
  }
  key.obtain<field_hash>().set(name, number_text{*old + step}, field.deadline);
  key.changed(event_class::hash, "hincrby", {&name, 1});
  reply.integer(*old + step);
}
constexpr command_declaration hincrby_command{hincrby,
                                              {.name = "hincrby",
                                               .syntax = "key field increment",
                                               .summary = "Adds an integer to a field's value.",
                                               .since = "2.0.0",
                                               .group = command_group::hash,
                                               .arity = 4,
                                               .flags = flag::write | flag::denyoom | flag::fast,
                                               .keys = {key_at(1, key_use::modify)},
                                               .element = 2}};

void hincrbyfloat(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [key_name, name] = args.take<2>();
  const std::optional<extended_float> step = extended_float::parse(args.next());
  if (!step) return reply.error(errors::not_float);
  if (!step->is_finite()) return reply.error("ERR value is NaN or Infinity");
  key_editor key = context.db().edit(key_name);
  if (key.holds_other_than(value_type::hash)) return reply.error(errors::wrong_type);

  const hash_field field = counter_field(context, key, name);
  const std::optional<extended_float> old = extended_float::parse(field.value);
  if (!old) return reply.error("ERR hash value is not a float");
  const extended_float sum = *old + *step;
  if (!sum.is_finite()) return reply.error(errors::increment_not_finite);
  const std::string text = sum.text();
  key.obtain<field_hash>().set(name, text, field.deadline);
  key.changed(event_class::hash, "hincrbyfloat", {&name, 1});
  context.log_as({"HSETEX", key_name, "KEEPTTL", "FIELDS", "1", name, text});
  reply.bulk(text);
}
constexpr command_declaration hincrbyfloat_command{hincrbyfloat,
                                                   {.name = "hincrbyfloat",
                                                    .syntax = "key field increment",
                                                    .summary = "Adds a decimal number to a field's value.",
                                                    .since = "2.6.0",
                                                    .group = command_group::hash,
                                                    .arity = 4,
                                                    .flags = flag::write | flag::denyoom | flag::fast,
                                                    .keys = {key_at(1, key_use::modify)},
                                                    .element = 2}};

}  // namespace

void add_hash_write_commands(command_table& commands) {
  commands.add(hset_command, hmset_command, hsetnx_command, hsetex_command, hdel_command, hgetdel_command,
               hincrby_command, hincrbyfloat_command);
}

}  // namespace strandkv::store
