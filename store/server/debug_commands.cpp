#include <chrono>
#include <thread>

#include "store/commands/keys/encoding.hpp"
#include "store/core.hpp"
#include "store/dispatch/handler.hpp"
#include "store/server/administration.hpp"

namespace strandkv::store {
namespace {

constexpr command_flag debugs = flag::admin | flag::noscript | flag::loading | flag::stale;

constexpr command_declaration debug_command{
    nullptr,
    {.name = "debug",
     .summary = "Tools for tests; off unless `enable-debug-command` allows them.",
     .since = "1.0.0",
     .group = command_group::server,
     .arity = -2,
     .flags = debugs | flag::private_subcommands}};

void debug_sleep(command_context& /*context*/, arg_reader& args, reply_writer& reply) {
  constexpr double longest = 24 * 3600;
  std::this_thread::sleep_for(std::chrono::duration<double>{std::clamp(args.real(), 0.0, longest)});
  reply.ok();
}
constexpr command_declaration debug_sleep_command{debug_sleep,
                                                  {.name = "debug|sleep",
                                                   .syntax = "seconds",
                                                   .summary = "Holds the strand.",
                                                   .since = "1.0.0",
                                                   .group = command_group::server,
                                                   .arity = 3,
                                                   .flags = debugs}};

void debug_active_expire(command_context& /*context*/, arg_reader& args, reply_writer& reply, housekeeping& upkeep) {
  upkeep.set_active_expiry(args.integer() != 0);
  reply.ok();
}
constexpr command_declaration debug_active_expire_command{
    debug_active_expire,
    {.name = "debug|set-active-expire",
     .syntax = "enabled",
     .summary = "With 0, keys expire only when a command meets them.",
     .since = "1.0.0",
     .group = command_group::server,
     .arity = 3,
     .flags = debugs}};

void debug_populate(command_context& context, arg_reader& args, reply_writer& reply, const request_runner& requests) {
  const std::size_t count = args.count();
  const std::string_view prefix = args.more() ? args.next() : "key";
  const auto size = static_cast<std::size_t>(
      args.more() ? args.integer_in(0, static_cast<std::int64_t>(requests.longest_string())) : 0);
  args.expect_end();
  if (args.failed()) return reply.error(args.error());

  for (std::size_t number = 0; number < count; ++number) {
    const std::string name = fmt::format("{}:{}", prefix, number);
    key_editor key = context.db().edit(name);
    if (key.exists()) continue;
    std::string text = fmt::format("value:{}", number);
    if (size > 0) text.resize(size);
    key.assign_text(text);
    key.changed();
    context.log_as({"SET", name, text});
  }
  reply.ok();
}
constexpr command_declaration debug_populate_command{debug_populate,
                                                     {.name = "debug|populate",
                                                      .syntax = "count [prefix] [size]",
                                                      .summary = "Creates numbered string keys.",
                                                      .since = "1.0.0",
                                                      .group = command_group::server,
                                                      .arity = -3,
                                                      .flags = debugs}};

void debug_object(command_context& context, arg_reader& args, reply_writer& reply) {
  const record* const key = context.db().table().records.find(args.next());
  if (key == nullptr) return reply.error(errors::no_such_key);
  reply.status(fmt::format("Value at:0x0 refcount:1 encoding:{} bytes:{} lru_seconds_idle:{}", encoding_of(*key),
                           key->heap_bytes(), context.keys().state().access.idle_seconds(*key)));
}
constexpr command_declaration debug_object_command{debug_object,
                                                   {.name = "debug|object",
                                                    .syntax = "key",
                                                    .summary = "Describes how a key is stored, even if it has expired.",
                                                    .since = "1.0.0",
                                                    .group = command_group::server,
                                                    .arity = 3,
                                                    .flags = debugs}};

void debug_log(command_context& /*context*/, arg_reader& args, reply_writer& reply, const logger& log) {
  log.warning("DEBUG LOG: {}", args.next());
  reply.ok();
}
constexpr command_declaration debug_log_command{debug_log,
                                                {.name = "debug|log",
                                                 .syntax = "message",
                                                 .summary = "Writes a line to the server's log.",
                                                 .since = "1.0.0",
                                                 .group = command_group::server,
                                                 .arity = 3,
                                                 .flags = debugs}};

void write_sample_aggregate(reply_writer& reply, proto::aggregate kind) {
  reply.header(kind, 3);
  for (int number = 0; number < 3; ++number) {
    reply.integer(number);
    if (kind == proto::aggregate::map) reply.boolean(number == 1);
  }
}

/// Client libraries test their parsers against these very replies.
void debug_protocol(command_context& context, arg_reader& args, reply_writer& reply) {
  if (args.accept("string")) return reply.bulk("Hello World");
  if (args.accept("integer")) return reply.integer(12345);
  if (args.accept("double")) return reply.real(3.141);
  if (args.accept("bignum")) return reply.big_number("1234567999999999999999999999999999999");
  if (args.accept("null")) return reply.null();
  if (args.accept("array")) return write_sample_aggregate(reply, proto::aggregate::array);
  if (args.accept("set")) return write_sample_aggregate(reply, proto::aggregate::set);
  if (args.accept("map")) return write_sample_aggregate(reply, proto::aggregate::map);
  if (args.accept("verbatim")) return reply.verbatim("This is a verbatim\nstring");
  if (args.accept("true")) return reply.boolean(true);
  if (args.accept("false")) return reply.boolean(false);
  if (args.accept("attrib")) {
    if (reply.resp3()) {
      reply.header(proto::aggregate::attribute, 1);
      reply.bulk("key-popularity");
      reply.array(2);
      reply.bulk("key:123");
      reply.integer(90);
    }
    return reply.bulk("Some real reply following the attribute");
  }
  if (!args.accept("push")) {
    return reply.error(
        "ERR Wrong protocol type name. Please use one of the following: "
        "string|integer|double|bignum|null|array|set|map|attrib|push|verbatim|true|false");
  }
  if (!reply.resp3()) return reply.error("ERR RESP2 is not supported by this command");
  reply.bulk("Some real reply following the push reply");
  context.client().push(proto::encode_shared(proto::protocol::resp3, [](reply_writer& out) {
    out.push(2);
    out.bulk("server-cpu-usage");
    out.integer(42);
  }));
}
constexpr command_declaration debug_protocol_command{debug_protocol,
                                                     {.name = "debug|protocol",
                                                      .syntax = "type",
                                                      .summary = "Replies with a sample of a RESP type.",
                                                      .since = "1.0.0",
                                                      .group = command_group::server,
                                                      .arity = 3,
                                                      .flags = debugs}};

/// Other parts add subcommands too, so the check goes around all of them once they are there.
void guard_debug_commands(const command_table& commands, const protection& guard) {
  for (const auto& each : commands.all()) {
    if (!each->spec.name.starts_with("debug|")) continue;
    each->handler = [&guard, handler = std::move(each->handler)](command_context& context, arg_reader& args,
                                                                 reply_writer& reply) {
      if (guard.allows_debug(context.client())) return handler(context, args, reply);
      reply.error(
          "ERR DEBUG command not allowed. If the enable-debug-command option is set to \"local\", you can run it from "
          "a local connection, otherwise you need to set this option in the configuration file, and then restart the "
          "server.");
    };
  }
}

}  // namespace

void add_debug_commands(core& parts, protection& guard) {
  parts.commands.with(parts.upkeep, parts.requests, parts.log)
      .add(debug_command, debug_sleep_command, debug_active_expire_command, debug_populate_command,
           debug_object_command, debug_log_command, debug_protocol_command,
           help_command("debug|help", "1.0.0", command_group::server, debugs));
  parts.schedule.on_start.add([&parts, &guard] { guard_debug_commands(parts.commands, guard); });
}

}  // namespace strandkv::store
