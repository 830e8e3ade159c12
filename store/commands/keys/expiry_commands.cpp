#include <algorithm>
#include <optional>
#include <string>

#include "store/commands/keys/deadline.hpp"
#include "store/commands/keys/key_commands.hpp"
#include "store/dispatch/handler.hpp"

namespace strandkv::store {
namespace {

struct expire_condition {
  bool without_deadline = false;
  bool with_deadline = false;
  bool later = false;
  bool earlier = false;

  bool allows(unix_ms current, unix_ms wanted) const {
    if (current == never ? with_deadline : without_deadline) return false;
    return (!later || wanted > current) && (!earlier || wanted < current);
  }
};

expire_condition read_expire_condition(arg_reader& args) {
  expire_condition only;
  while (args.more()) {
    if (args.accept("NX")) {
      only.without_deadline = true;
    } else if (args.accept("XX")) {
      only.with_deadline = true;
    } else if (args.accept("GT")) {
      only.later = true;
    } else if (args.accept("LT")) {
      only.earlier = true;
    } else {
      args.fail("ERR Unsupported option " + std::string{args.next()});
    }
  }
  if (only.without_deadline && (only.with_deadline || only.later || only.earlier)) {
    args.fail("ERR NX and XX, GT or LT options at the same time are not compatible");
  }
  if (only.later && only.earlier) args.fail("ERR GT and LT options at the same time are not compatible");
  return only;
}

template <time_form Form>
void expire(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, amount] = args.take<2>();
  const expire_condition condition = read_expire_condition(args);
  std::optional<unix_ms> deadline = deadline_from(args.to_integer(amount), Form, context.now());
  if (args.failed()) return reply.error(args.error());
  if (!deadline) return reply.error(errors::invalid_expire_time(context.name()));

  key_editor key = context.db().edit(name);
  const bool allowed = key.exists() && condition.allows(key.deadline(), *deadline);
  if (allowed) expire_key_at(context, key, *deadline);
  reply.integer(allowed);
}
constexpr command_declaration expire_command{expire<time_form::seconds>,
                                             {.name = "expire",
                                              .syntax = "key seconds [NX | XX | GT | LT]",
                                              .summary = "Makes a key expire after some seconds.",
                                              .since = "1.0.0",
                                              .group = command_group::generic,
                                              .arity = -3,
                                              .flags = flag::write | flag::fast,
                                              .keys = {key_at(1, key_use::rw | key_use::update)}}};
constexpr command_declaration pexpire_command{expire<time_form::milliseconds>,
                                              {.name = "pexpire",
                                               .syntax = "key milliseconds [NX | XX | GT | LT]",
                                               .summary = "Makes a key expire after some milliseconds.",
                                               .since = "2.6.0",
                                               .group = command_group::generic,
                                               .arity = -3,
                                               .flags = flag::write | flag::fast,
                                               .keys = {key_at(1, key_use::rw | key_use::update)}}};
constexpr command_declaration expireat_command{expire<time_form::unix_seconds>,
                                               {.name = "expireat",
                                                .syntax = "key unix-time-seconds [NX | XX | GT | LT]",
                                                .summary = "Makes a key expire at a Unix time in seconds.",
                                                .since = "1.2.0",
                                                .group = command_group::generic,
                                                .arity = -3,
                                                .flags = flag::write | flag::fast,
                                                .keys = {key_at(1, key_use::rw | key_use::update)}}};
constexpr command_declaration pexpireat_command{expire<time_form::unix_milliseconds>,
                                                {.name = "pexpireat",
                                                 .syntax = "key unix-time-milliseconds [NX | XX | GT | LT]",
                                                 .summary = "Makes a key expire at a Unix time in milliseconds.",
                                                 .since = "2.6.0",
                                                 .group = command_group::generic,
                                                 .arity = -3,
                                                 .flags = flag::write | flag::fast,
                                                 .keys = {key_at(1, key_use::rw | key_use::update)}}};

template <time_form Form>
void tell_deadline(command_context& context, arg_reader& args, reply_writer& reply) {
  const record* const key = context.db().find(args.next(), lookup::inspect);
  if (key == nullptr) return reply.integer(-2);
  if (!key->has_deadline()) return reply.integer(-1);
  const unix_ms origin = is_relative(Form) ? context.now() : 0;
  const std::int64_t milliseconds = std::max(key->deadline(), origin) - origin;
  if (!is_in_seconds(Form)) return reply.integer(milliseconds);
  reply.integer(milliseconds / 1000 + (milliseconds % 1000 >= 500 ? 1 : 0));
}
constexpr command_declaration ttl_command{tell_deadline<time_form::seconds>,
                                          {.name = "ttl",
                                           .syntax = "key",
                                           .summary = "Gives the seconds that a key has left.",
                                           .since = "1.0.0",
                                           .group = command_group::generic,
                                           .arity = 2,
                                           .flags = flag::readonly | flag::fast,
                                           .keys = {key_at(1, key_use::read)},
                                           .tips = "nondeterministic_output"}};
constexpr command_declaration pttl_command{tell_deadline<time_form::milliseconds>,
                                           {.name = "pttl",
                                            .syntax = "key",
                                            .summary = "Gives the milliseconds that a key has left.",
                                            .since = "2.6.0",
                                            .group = command_group::generic,
                                            .arity = 2,
                                            .flags = flag::readonly | flag::fast,
                                            .keys = {key_at(1, key_use::read)},
                                            .tips = "nondeterministic_output"}};
constexpr command_declaration expiretime_command{tell_deadline<time_form::unix_seconds>,
                                                 {.name = "expiretime",
                                                  .syntax = "key",
                                                  .summary = "Gives a key's deadline as a Unix time in seconds.",
                                                  .since = "7.0.0",
                                                  .group = command_group::generic,
                                                  .arity = 2,
                                                  .flags = flag::readonly | flag::fast,
                                                  .keys = {key_at(1, key_use::read)}}};
constexpr command_declaration pexpiretime_command{tell_deadline<time_form::unix_milliseconds>,
                                                  {.name = "pexpiretime",
                                                   .syntax = "key",
                                                   .summary = "Gives a key's deadline as a Unix time in milliseconds.",
                                                   .since = "7.0.0",
                                                   .group = command_group::generic,
                                                   .arity = 2,
                                                   .flags = flag::readonly | flag::fast,
                                                   .keys = {key_at(1, key_use::read)}}};

void persist(command_context& context, arg_reader& args, reply_writer& reply) {
  key_editor key = context.db().edit(args.next());
  reply.integer(key.exists() && persist_key(context, key));
}
constexpr command_declaration persist_command{persist,
                                              {.name = "persist",
                                               .syntax = "key",
                                               .summary = "Takes a key's deadline away.",
                                               .since = "2.2.0",
                                               .group = command_group::generic,
                                               .arity = 2,
                                               .flags = flag::write | flag::fast,
                                               .keys = {key_at(1, key_use::rw | key_use::update)}}};

}  // namespace

void add_expiry_commands(command_table& table) {
  table.add(expire_command, pexpire_command, expireat_command, pexpireat_command, ttl_command, pttl_command,
            expiretime_command, pexpiretime_command, persist_command);
}

}  // namespace strandkv::store
