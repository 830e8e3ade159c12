#include <algorithm>
#include <concepts>
#include <optional>
#include <ranges>

#include "store/commands/streams/stream_handler.hpp"

namespace strandkv::store {
namespace {

constexpr command_declaration xinfo_command{nullptr,
                                            {.name = "xinfo",
                                             .summary = "Describes streams and their groups.",
                                             .since = "5.0.0",
                                             .group = command_group::stream,
                                             .arity = -2}};

void write_fact(reply_writer& reply, std::string_view name, std::string_view text) {
  reply.bulk(name);
  reply.bulk(text);
}

template <std::integral Integer>
void write_fact(reply_writer& reply, std::string_view name, Integer number) {
  reply.bulk(name);
  reply.integer(number);
}

template <class Integer>
void write_fact(reply_writer& reply, std::string_view name, std::optional<Integer> number) {
  reply.bulk(name);
  number ? reply.integer(*number) : reply.null();
}

/// Null, after replying with the error, unless the key holds a stream.
const stream* read_stream_or_refuse(const command_context& context, std::string_view name, reply_writer& reply) {
  const auto log = context.db().read<stream>(name);
  if (!log) reply.error(log.wrong_type() ? errors::wrong_type : errors::no_such_key);
  return log.get();
}

constexpr std::size_t common_stream_facts = 13;

void write_stream_facts(reply_writer& reply, const stream& log, unix_ms now) {
  write_fact(reply, "length", log.size());
  write_fact(reply, "radix-tree-keys", log.entries().chunk_count());
  write_fact(reply, "radix-tree-nodes", log.entries().chunk_count() + 1);
  write_fact(reply, "last-generated-id", id_text{log.last_id});
  write_fact(reply, "max-deleted-entry-id", id_text{log.max_deleted_id});
  write_fact(reply, "entries-added", log.entries_added);
  write_fact(reply, "recorded-first-entry-id", id_text{log.first_id()});
  const idempotency_state::totals tracked = log.idempotency.count_unexpired(now);
  write_fact(reply, "idmp-duration", log.idempotency.limits().duration);
  write_fact(reply, "idmp-maxsize", log.idempotency.limits().max_size);
  write_fact(reply, "pids-tracked", tracked.producers);
  write_fact(reply, "iids-tracked", tracked.messages);
  write_fact(reply, "iids-added", log.idempotency.added);
  write_fact(reply, "iids-duplicates", log.idempotency.duplicates);
}

void write_group_position(reply_writer& reply, const stream& log, const consumer_group& group) {
  write_fact(reply, "last-delivered-id", id_text{group.last_delivered});
  write_fact(reply, "entries-read", group.entries_read);
  write_fact(reply, "lag", log.lag_of(group));
}

template <class Index>
void write_pending_list(reply_writer& reply, const Index& pending, std::size_t count, bool with_owner) {
  reply.bulk("pending");
  std::size_t left = std::min(count, pending.size());
  reply.array(left);
  for (auto at = pending.begin(); left > 0; --left, ++at) {
    reply.array(with_owner ? 4 : 3);
    reply.bulk(id_text{at->id});
    if (with_owner) reply.bulk(at->owner_name());
    reply.integer(at->delivered_at);
    reply.integer(at->deliveries);
  }
}

void write_whole_group(reply_writer& reply, const stream& log, std::string_view name, const consumer_group& group,
                       std::size_t count) {
  reply.map(8);
  write_fact(reply, "name", name);
  write_group_position(reply, log, group);
  write_fact(reply, "pel-count", group.pending().size());
  write_fact(reply, "nacked-count", group.released_count());
  write_pending_list(reply, group.pending(), count, /*with_owner=*/true);
  reply.bulk("consumers");
  reply.array(group.consumers().size());
  for (const stream_consumer& consumer : group.consumers() | std::views::values) {
    reply.map(5);
    write_fact(reply, "name", consumer.name);
    write_fact(reply, "seen-time", consumer.seen_at);
    write_fact(reply, "active-time", consumer.active_at);
    write_fact(reply, "pel-count", consumer.pending.size());
    write_pending_list(reply, consumer.pending, count, /*with_owner=*/false);
  }
}

void write_whole_stream(reply_writer& reply, const stream& log, std::size_t count, unix_ms now) {
  reply.map(common_stream_facts + 2);
  write_stream_facts(reply, log, now);
  reply.bulk("entries");
  reply_with_entries(reply, log.entries(), log.entries().begin(), count);
  reply.bulk("groups");
  reply.array(log.groups().size());
  for (const auto& [name, group] : log.groups()) write_whole_group(reply, log, name, group, count);
}

void write_stream_summary(reply_writer& reply, const stream& log, unix_ms now) {
  const entry_log& entries = log.entries();
  reply.map(common_stream_facts + 3);
  write_stream_facts(reply, log, now);
  write_fact(reply, "groups", log.groups().size());
  reply.bulk("first-entry");
  entries.empty() ? reply.null() : reply_with_entry(reply, *entries.begin());
  reply.bulk("last-entry");
  entries.empty() ? reply.null() : reply_with_entry(reply, *--entries.end());
}

void xinfo_stream(command_context& context, arg_reader& args, reply_writer& reply) {
  const stream* const log = read_stream_or_refuse(context, args.next(), reply);
  if (log == nullptr) return;
  if (!args.more()) return write_stream_summary(reply, *log, context.now());

  const bool full = args.accept("FULL");
  const std::int64_t given = args.remaining() == 2 && full && args.accept("COUNT") ? args.integer() : -1;
  if (!full || args.more()) args.fail(errors::subcommand_misused("XINFO", args.all()[1]));
  if (args.failed()) return reply.error(args.error());
  constexpr std::size_t default_count = 10;
  const std::size_t count = given < 0 ? default_count : static_cast<std::size_t>(given);
  write_whole_stream(reply, *log, count > 0 ? count : any_number, context.now());
}
constexpr command_declaration xinfo_stream_command{xinfo_stream,
                                                   {.name = "xinfo|stream",
                                                    .syntax = "key [FULL [COUNT count]]",
                                                    .summary = "Describes a stream.",
                                                    .since = "5.0.0",
                                                    .group = command_group::stream,
                                                    .arity = -3,
                                                    .flags = flag::readonly,
                                                    .keys = {key_at(2, key_use::read)}}};

void xinfo_groups(command_context& context, arg_reader& args, reply_writer& reply) {
  const stream* const log = read_stream_or_refuse(context, args.next(), reply);
  if (log == nullptr) return;
  reply.array(log->groups().size());
  for (const auto& [name, group] : log->groups()) {
    reply.map(6);
    write_fact(reply, "name", name);
    write_fact(reply, "consumers", group.consumers().size());
    write_fact(reply, "pending", group.pending().size());
    write_group_position(reply, *log, group);
  }
}
constexpr command_declaration xinfo_groups_command{xinfo_groups,
                                                   {.name = "xinfo|groups",
                                                    .syntax = "key",
                                                    .summary = "Describes the groups of a stream.",
                                                    .since = "5.0.0",
                                                    .group = command_group::stream,
                                                    .arity = 3,
                                                    .flags = flag::readonly,
                                                    .keys = {key_at(2, key_use::read)}}};

void xinfo_consumers(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, group_name] = args.take<2>();
  const stream* const log = read_stream_or_refuse(context, name, reply);
  if (log == nullptr) return;
  const consumer_group* const group = log->find_group(group_name);
  if (group == nullptr) return reply.error(errors::no_group(name, group_name));
  reply.array(group->consumers().size());
  for (const stream_consumer& consumer : group->consumers() | std::views::values) {
    const bool was_active = consumer.active_at != stream_consumer::never_active;
    reply.map(4);
    write_fact(reply, "name", consumer.name);
    write_fact(reply, "pending", consumer.pending.size());
    write_fact(reply, "idle", time_since(consumer.seen_at, context.now()));
    write_fact(reply, "inactive", was_active ? time_since(consumer.active_at, context.now()) : -1);
  }
}
constexpr command_declaration xinfo_consumers_command{xinfo_consumers,
                                                      {.name = "xinfo|consumers",
                                                       .syntax = "key group",
                                                       .summary = "Describes the consumers of a group.",
                                                       .since = "5.0.0",
                                                       .group = command_group::stream,
                                                       .arity = 4,
                                                       .flags = flag::readonly,
                                                       .keys = {key_at(2, key_use::read)},
                                                       .tips = "nondeterministic_output"}};

}  // namespace

void add_stream_info_commands(command_table& commands) {
  commands.add(xinfo_command, xinfo_stream_command, xinfo_groups_command, xinfo_consumers_command,
               help_command("xinfo|help", "5.0.0", command_group::stream));
}

}  // namespace strandkv::store
