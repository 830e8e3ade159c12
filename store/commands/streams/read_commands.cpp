#include <algorithm>
#include <optional>
#include <vector>

#include "store/blocking/blocked_clients.hpp"
#include "store/commands/streams/consumer_visit.hpp"
#include "store/commands/streams/read_request.hpp"

namespace strandkv::store {
namespace {

/// The streams that have something to give, by key: a map in RESP3 and an array of pairs in RESP2.
class served_streams {
 public:
  explicit served_streams(reply_writer& reply) : reply_{reply} {}

  /// The array of its entries must follow.
  void add(std::string_view key) {
    if (count_++ == 0) opened_ = reply_.open();
    if (!reply_.resp3()) reply_.array(2);
    reply_.bulk(key);
  }
  /// False, with nothing written, if no stream was added.
  bool finish() {
    if (count_ > 0) reply_.close(opened_, count_, reply_.resp3() ? proto::aggregate::map : proto::aggregate::array);
    return count_ > 0;
  }

 private:
  reply_writer& reply_;
  reply_writer::open_aggregate opened_;
  std::size_t count_ = 0;
};

void xread(command_context& context, arg_reader& args, reply_writer& reply, blocked_clients& blocking) {
  const auto request = read_request::read(context, args, read_request::reader::alone);
  if (args.failed()) return reply.error(args.error());

  served_streams served{reply};
  for (std::size_t index = 0; index < request.keys.size(); ++index) {
    const auto log = context.db().read<stream>(request.keys[index], lookup::peek);
    if (!log) continue;
    const entry_log::iterator first = log->entries().upper_bound(request.after[index]);
    if (first == log->entries().end()) continue;
    served.add(request.keys[index]);
    reply_with_entries(reply, log->entries(), first, request.count);
  }
  if (served.finish()) return;
  if (!request.deadline) return reply.null_array();

  // `$` means the end of the stream as it is now, not as it will be when the client is woken.
  const std::vector<id_text> positions(request.after.begin(), request.after.end());
  std::vector<std::string_view> words(args.all().begin(), args.all().end());
  for (std::size_t index = 0; index < positions.size(); ++index) {
    std::string_view& word = words[words.size() - positions.size() + index];
    if (word == "$") word = positions[index];
  }
  blocking.block(context, args, reply,
                 {.keys = request.keys, .type = stream::kind, .deadline = *request.deadline, .retry_as = words});
}
constexpr command_declaration xread_command{
    xread,
    {.name = "xread",
     .syntax = "[COUNT count] [BLOCK milliseconds] STREAMS key [key ...] id [id ...]",
     .summary = "Lists the entries after an ID in each of some streams, or waits for some.",
     .since = "5.0.0",
     .group = command_group::stream,
     .arity = -4,
     .flags = flag::readonly | flag::blocking,
     .keys = {keys_after("STREAMS", 1, key_use::read, -1, 2)}}};

/// The consumer's own pending entries after an ID. One that was deleted has null for its fields.
void serve_history(consumer_visit& visit, stream_id after, std::size_t count, reply_writer& reply) {
  const auto& pending = visit.consumer().pending;
  const auto array = reply.open();
  std::size_t written = 0;
  for (auto at = pending.upper_bound(after); at != pending.end() && written < count; ++written) {
    const pending_entry& delivery = *at++;
    if (const std::optional<stream_entry> entry = visit.log().entries().find(delivery.id)) {
      reply_with_entry(reply, *entry);
      visit.deliver_again(delivery);
    } else {
      reply.array(2);
      reply.bulk(id_text{delivery.id});
      reply.null_array();
    }
  }
  reply.close(array, written);
}

struct idle_entries {
  std::vector<const pending_entry*> due;
  /// When CLAIM may find more.
  unix_ms next_due = never;
};

idle_entries find_idle_entries(const consumer_visit& visit, const read_request& request, unix_ms now) {
  if (!request.claim_after_idle) return {};
  const unix_ms min_idle = *request.claim_after_idle;
  const auto once_idle = [&](unix_ms since) { return min_idle < never - since ? since + min_idle : never; };
  // Nobody wakes the client for an entry that goes to another consumer, but that one takes this long to become idle.
  constexpr unix_ms shortest_pause = 100;
  idle_entries found{.due = {}, .next_due = std::max(once_idle(now), now + shortest_pause)};
  for (const pending_entry& delivery : visit.group().pending_by_age()) {
    if (found.due.size() == request.count) break;
    if (const unix_ms idle = time_since(delivery.delivered_at, now); idle < min_idle) {
      found.next_due = once_idle(now - idle);
      break;
    }
    if (visit.log().entries().find(delivery.id)) found.due.push_back(&delivery);
  }
  return found;
}

/// First the entries that are claimed, then those that the group has not had.
void serve_news(consumer_visit& visit, const read_request& request, const idle_entries& idle, entry_log::iterator next,
                unix_ms now, reply_writer& reply) {
  const entry_log& entries = visit.log().entries();
  const auto write = [&](const stream_entry& entry, unix_ms idle_time, std::uint64_t deliveries) {
    reply_with_entry(reply, entry, request.claim_after_idle ? 4 : 2);
    if (!request.claim_after_idle) return;
    reply.integer(idle_time);
    reply.integer(deliveries);
  };
  const auto array = reply.open();
  for (const pending_entry* const delivery : idle.due) {
    write(*entries.find(delivery->id), time_since(delivery->delivered_at, now), delivery->deliveries);
    visit.claim(delivery->id, now, one_more_delivery(delivery->deliveries));
  }
  std::size_t written = idle.due.size();
  for (; next != entries.end() && written < request.count; ++next, ++written) {
    write(*next, 0, 0);
    visit.deliver_next(next.id(), request.keep_pending);
  }
  reply.close(array, written);
}

void xreadgroup(command_context& context, arg_reader& args, reply_writer& reply, blocked_clients& blocking) {
  const auto request = read_request::read(context, args, read_request::reader::in_group);
  if (args.failed()) return reply.error(args.error());

  served_streams served{reply};
  unix_ms next_due = never;
  for (std::size_t index = 0; index < request.keys.size(); ++index) {
    key_editor key = context.db().edit(request.keys[index]);
    consumer_visit visit{context, key, *request.group, request.consumer};
    if (request.after[index] != stream_id::max()) {
      served.add(key.key());
      serve_history(visit, request.after[index], request.count, reply);
      continue;
    }
    const idle_entries idle = find_idle_entries(visit, request, context.now());
    next_due = std::min(next_due, idle.next_due);
    const entry_log::iterator next = visit.log().entries().upper_bound(visit.group().last_delivered);
    if (idle.due.empty() && next == visit.log().entries().end()) continue;
    served.add(key.key());
    serve_news(visit, request, idle, next, context.now(), reply);
  }
  if (served.finish()) return;
  if (!request.deadline || !context.may_block()) return reply.null_array();

  blocking.block(context, args, reply,
                 {.keys = request.keys, .type = stream::kind, .deadline = *request.deadline, .also_when_gone = true});
  if (next_due != never) blocking.retry_at(context.client(), next_due);
}
/// A group or a consumer may be called "streams", which would mislead a search for that word.
std::vector<found_key> find_group_read_keys(arguments words) {
  arg_reader args{words, 1};
  while (args.more() && !args.accept("STREAMS")) {
    if (args.accept("GROUP") || !args.accept("NOACK")) args.take<2>();
  }
  std::vector<found_key> keys;
  keys.reserve(args.remaining() / 2);
  for (std::size_t index = 0; index < args.remaining() / 2; ++index) {
    keys.push_back({.index = words.size() - args.remaining() + index, .use = key_use::read});
  }
  return keys;
}
constexpr command_declaration xreadgroup_command{
    xreadgroup,
    {.name = "xreadgroup",
     .syntax = "GROUP group consumer [COUNT count] [BLOCK milliseconds] [CLAIM min-idle-time] [NOACK] STREAMS key [key "
               "...] id [id ...]",
     .summary = "Gives a consumer the entries that are new to its group, or its own pending ones.",
     .since = "5.0.0",
     .group = command_group::stream,
     .arity = -7,
     .flags = flag::write | flag::blocking,
     .keys = {keys_after("STREAMS", 4, key_use::read, -1, 2)},
     .find_keys = find_group_read_keys}};

}  // namespace

void add_stream_read_commands(command_table& commands, blocked_clients& blocking) {
  commands.with(blocking).add(xread_command, xreadgroup_command);
}

}  // namespace strandkv::store
