#include "store/transactions/transactions.hpp"

#include <utility>

#include "store/core.hpp"
#include "store/dispatch/handler.hpp"

namespace strandkv::store {
namespace {

constexpr command_flag controls_transaction =
    flag::noscript | flag::loading | flag::stale | flag::fast | flag::allow_busy;

void end_transaction(session& client, watched_keys& watched) {
  watched.unwatch_all(client);
  client.transaction = {};
}

void multi(command_context& context, arg_reader& /*args*/, reply_writer& reply) {
  if (std::exchange(context.client().transaction.open, true)) return reply.error("ERR MULTI calls can not be nested");
  constexpr std::size_t usual_length = 4;
  context.client().transaction.queue.reserve(usual_length);
  reply.ok();
}
constexpr command_declaration multi_command{multi,
                                            {.name = "multi",
                                             .summary = "Begins to queue commands for a transaction.",
                                             .since = "1.2.0",
                                             .group = command_group::transactions,
                                             .arity = 1,
                                             .flags = controls_transaction | flag::never_queued}};

void exec(command_context& context, arg_reader& /*args*/, reply_writer& reply, watched_keys& watched,
          dispatcher& calls) {
  session& client = context.client();
  if (!client.transaction.open) return reply.error("ERR EXEC without MULTI");
  const bool failed = client.transaction.failed;
  const bool conflicted = watched.has_conflict(client);
  const auto queue = std::move(client.transaction.queue);
  end_transaction(client, watched);
  if (failed) return reply.error("EXECABORT Transaction discarded because of previous errors.");
  if (conflicted) return reply.null_array();

  context.log_nothing();
  reply.array(queue.size());
  for (const auto& [target, args] : queue) {
    calls.call_nested({client, *target, args.words(), call_origin::transaction}, reply);
  }
}
constexpr command_declaration exec_command{
    exec,
    {.name = "exec",
     .summary = "Runs the queued commands as one, unless a watched key has changed.",
     .since = "1.2.0",
     .group = command_group::transactions,
     .arity = 1,
     .flags = flag::noscript | flag::loading | flag::stale | flag::skip_slowlog | flag::never_queued}};

void discard(command_context& context, arg_reader& /*args*/, reply_writer& reply, watched_keys& watched) {
  if (!context.client().transaction.open) return reply.error("ERR DISCARD without MULTI");
  end_transaction(context.client(), watched);
  reply.ok();
}
constexpr command_declaration discard_command{discard,
                                              {.name = "discard",
                                               .summary = "Drops the queued commands and stops watching.",
                                               .since = "2.0.0",
                                               .group = command_group::transactions,
                                               .arity = 1,
                                               .flags = controls_transaction | flag::never_queued}};

void watch(command_context& context, arg_reader& args, reply_writer& reply, watched_keys& watched) {
  if (context.client().transaction.open) return reply.error("ERR WATCH inside MULTI is not allowed");
  for (const std::string_view key : args.rest()) watched.watch(context.client(), key);
  reply.ok();
}
constexpr command_declaration watch_command{watch,
                                            {.name = "watch",
                                             .syntax = "key [key ...]",
                                             .summary = "Makes the next EXEC depend on these keys staying unchanged.",
                                             .since = "2.2.0",
                                             .group = command_group::transactions,
                                             .arity = -2,
                                             .flags = controls_transaction | flag::never_queued,
                                             .keys = {keys_from(1, key_use::ro)}}};

void unwatch(command_context& context, arg_reader& /*args*/, reply_writer& reply, watched_keys& watched) {
  watched.unwatch_all(context.client());
  reply.ok();
}
constexpr command_declaration unwatch_command{unwatch,
                                              {.name = "unwatch",
                                               .summary = "Stops watching all keys.",
                                               .since = "2.2.0",
                                               .group = command_group::transactions,
                                               .arity = 1,
                                               .flags = controls_transaction}};

}  // namespace

transactions::transactions(core& parts) : watched_{parts.keys} {
  parts.commands.with(watched_, parts.calls)
      .add(multi_command, exec_command, discard_command, watch_command, unwatch_command);
  const auto end = [this](session& client) { end_transaction(client, watched_); };
  parts.sessions.on_reset.add(end);
  parts.calls.on_exec_refused.add(end);
  parts.info.add("clients", [this](info_writer& out) { out.field("total_watched_keys", watched_.size()); });
}

}  // namespace strandkv::store
