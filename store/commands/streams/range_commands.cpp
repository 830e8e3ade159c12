#include <utility>

#include "store/commands/streams/stream_handler.hpp"

namespace strandkv::store {
namespace {

void xlen(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto log = context.db().read<stream>(args.next());
  if (log.wrong_type()) return reply.error(errors::wrong_type);
  reply.integer(log ? log->size() : 0);
}
constexpr command_declaration xlen_command{xlen,
                                           {.name = "xlen",
                                            .syntax = "key",
                                            .summary = "Counts the entries of a stream.",
                                            .since = "5.0.0",
                                            .group = command_group::stream,
                                            .arity = 2,
                                            .flags = flag::readonly | flag::fast,
                                            .keys = {key_at(1, key_use::ro)}}};

void reply_newest_first(reply_writer& reply, const entry_log& entries, stream_id first, stream_id last,
                        std::size_t count) {
  const auto array = reply.open();
  std::size_t written = 0;
  const entry_log::iterator begin = entries.begin();
  for (auto at = entries.upper_bound(last); at != begin && written < count; ++written) {
    const stream_entry entry = *--at;
    if (entry.id() < first) break;
    reply_with_entry(reply, entry);
  }
  reply.close(array, written);
}

enum class entry_order : std::uint8_t { oldest_first, newest_first };

template <entry_order Order>
void entries_in_range(command_context& context, arg_reader& args, reply_writer& reply) {
  auto [name, start, end] = args.take<3>();
  if (Order == entry_order::newest_first) std::swap(start, end);
  const stream_id first = to_range_start(args, start);
  const stream_id last = to_range_end(args, end);
  std::size_t count = any_number;
  while (args.accept("COUNT", 1)) count = read_clamped_count(args);
  args.expect_end();
  if (args.failed()) return reply.error(args.error());

  const auto log = context.db().read<stream>(name);
  if (log.wrong_type()) return reply.error(errors::wrong_type);
  if (!log) return reply.array(0);
  if (count == 0) return reply.null_array();
  if (Order == entry_order::newest_first) return reply_newest_first(reply, log->entries(), first, last, count);
  reply_with_entries(reply, log->entries(), log->entries().lower_bound(first), count, last);
}
constexpr command_declaration xrange_command{entries_in_range<entry_order::oldest_first>,
                                             {.name = "xrange",
                                              .syntax = "key start end [COUNT count]",
                                              .summary = "Lists the entries between two IDs, the oldest first.",
                                              .since = "5.0.0",
                                              .group = command_group::stream,
                                              .arity = -4,
                                              .flags = flag::readonly,
                                              .keys = {key_at(1, key_use::read)}}};
constexpr command_declaration xrevrange_command{entries_in_range<entry_order::newest_first>,
                                                {.name = "xrevrange",
                                                 .syntax = "key end start [COUNT count]",
                                                 .summary = "Lists the entries between two IDs, the newest first.",
                                                 .since = "5.0.0",
                                                 .group = command_group::stream,
                                                 .arity = -4,
                                                 .flags = flag::readonly,
                                                 .keys = {key_at(1, key_use::read)}}};

}  // namespace

void add_stream_range_commands(command_table& commands) {
  commands.add(xlen_command, xrange_command, xrevrange_command);
}

}  // namespace strandkv::store
