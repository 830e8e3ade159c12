#include <optional>

#include "store/commands/streams/stream_handler.hpp"

namespace strandkv::store {
namespace {

struct pending_query {
  unix_ms min_idle = 0;
  stream_id first;
  stream_id last;
  std::size_t count = 0;
  std::optional<std::string_view> consumer;
};

pending_query read_pending_query(arg_reader& args) {
  pending_query query;
  if (args.remaining() < 3 || args.remaining() > 6) args.fail(errors::syntax);
  if (args.accept("IDLE")) query.min_idle = args.integer();
  const auto [start, end] = args.take<2>();
  query.count = read_clamped_count(args);
  query.first = to_range_start(args, start);
  query.last = to_range_end(args, end);
  if (args.more()) query.consumer = args.next();
  return query;
}

void write_pending_summary(reply_writer& reply, const consumer_group& group) {
  reply.array(4);
  reply.integer(group.pending().size());
  if (group.pending().empty()) {
    reply.null();
    reply.null();
    return reply.null_array();
  }
  reply.bulk(id_text{group.pending().begin()->id});
  reply.bulk(id_text{group.pending().rbegin()->id});
  const auto array = reply.open();
  std::size_t written = 0;
  for (const auto& [name, consumer] : group.consumers()) {
    if (consumer.pending.empty()) continue;
    reply.array(2);
    reply.bulk(name);
    reply.bulk(number_text{consumer.pending.size()});
    ++written;
  }
  reply.close(array, written);
}

template <class Index>
void write_pending_range(reply_writer& reply, const Index& pending, const pending_query& query, unix_ms now) {
  const auto array = reply.open();
  std::size_t written = 0;
  for (auto at = pending.lower_bound(query.first); at != pending.end() && at->id <= query.last && written < query.count;
       ++at) {
    const bool released = at->owner == nullptr;
    const unix_ms idle = time_since(at->delivered_at, now);
    if (!released && idle < query.min_idle) continue;
    reply.array(4);
    reply.bulk(id_text{at->id});
    reply.bulk(at->owner_name());
    reply.integer(released ? -1 : idle);
    reply.integer(at->deliveries);
    ++written;
  }
  reply.close(array, written);
}

void xpending(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, group_name] = args.take<2>();
  const auto query = args.more() ? std::optional{read_pending_query(args)} : std::nullopt;
  if (args.failed()) return reply.error(args.error());

  const auto log = context.db().read<stream>(name);
  if (log.wrong_type()) return reply.error(errors::wrong_type);
  const consumer_group* const group = log ? log->find_group(group_name) : nullptr;
  if (group == nullptr) return reply.error(errors::no_key_or_group(name, group_name));
  if (!query) return write_pending_summary(reply, *group);
  if (!query->consumer) return write_pending_range(reply, group->pending(), *query, context.now());
  const auto consumer = group->consumers().find(*query->consumer);
  if (consumer == group->consumers().end()) return reply.array(0);
  write_pending_range(reply, consumer->second.pending, *query, context.now());
}
constexpr command_declaration xpending_command{
    xpending,
    {.name = "xpending",
     .syntax = "key group [[IDLE min-idle-time] start end count [consumer]]",
     .summary = "Counts or lists the entries that a group has yet to acknowledge.",
     .since = "5.0.0",
     .group = command_group::stream,
     .arity = -3,
     .flags = flag::readonly,
     .keys = {key_at(1, key_use::read)},
     .tips = "nondeterministic_output"}};

}  // namespace

void add_stream_pending_commands(command_table& commands) { commands.add(xpending_command); }

}  // namespace strandkv::store
