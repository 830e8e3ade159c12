#include <optional>

#include "store/commands/keys/database_index.hpp"
#include "store/commands/keys/key_commands.hpp"
#include "store/dispatch/handler.hpp"

namespace strandkv::store {
namespace {

constexpr std::string_view on_all_shards = "request_policy:all_shards response_policy:all_succeeded";

void dbsize(command_context& context, arg_reader& /*args*/, reply_writer& reply) { reply.integer(context.db().size()); }
constexpr command_declaration dbsize_command{dbsize,
                                             {.name = "dbsize",
                                              .summary = "Counts the keys of the selected database.",
                                              .since = "1.0.0",
                                              .group = command_group::server,
                                              .arity = 1,
                                              .flags = flag::readonly | flag::fast,
                                              .acl = acl_category::keyspace,
                                              .tips = "request_policy:all_shards response_policy:agg_sum"}};

void empty_databases(command_context& context, arg_reader& args, reply_writer& reply,
                     std::optional<std::size_t> index) {
  const bool synchronous = args.accept("SYNC");
  if (!synchronous) args.accept("ASYNC");
  args.expect_end();
  if (args.failed()) return reply.error(args.error());

  context.keys().flush(index, synchronous ? keyspace::release::now : keyspace::release::in_background);
  // Whoever replays the log may hold keys that are not here.
  context.log_anyway();
  reply.ok();
}

void flushdb(command_context& context, arg_reader& args, reply_writer& reply) {
  empty_databases(context, args, reply, context.db().index());
}
constexpr command_declaration flushdb_command{flushdb,
                                              {.name = "flushdb",
                                               .syntax = "[ASYNC | SYNC]",
                                               .summary = "Deletes every key of the selected database.",
                                               .since = "1.0.0",
                                               .group = command_group::server,
                                               .arity = -1,
                                               .flags = flag::write,
                                               .acl = acl_category::keyspace | acl_category::dangerous,
                                               .tips = on_all_shards}};

void flushall(command_context& context, arg_reader& args, reply_writer& reply) {
  empty_databases(context, args, reply, std::nullopt);
}
constexpr command_declaration flushall_command{flushall,
                                               {.name = "flushall",
                                                .syntax = "[ASYNC | SYNC]",
                                                .summary = "Deletes every key of every database.",
                                                .since = "1.0.0",
                                                .group = command_group::server,
                                                .arity = -1,
                                                .flags = flag::write,
                                                .acl = acl_category::keyspace | acl_category::dangerous,
                                                .tips = on_all_shards}};

void swapdb(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::int64_t first_number = read_database_number(args, "ERR invalid first DB index");
  const std::int64_t second_number = read_database_number(args, "ERR invalid second DB index");
  const std::size_t first = to_database_index(args, first_number, context.keys());
  const std::size_t second = to_database_index(args, second_number, context.keys());
  if (args.failed()) return reply.error(args.error());

  context.keys().swap(first, second);
  reply.ok();
}
constexpr command_declaration swapdb_command{swapdb,
                                             {.name = "swapdb",
                                              .syntax = "index1 index2",
                                              .summary = "Exchanges the contents of two databases.",
                                              .since = "4.0.0",
                                              .group = command_group::server,
                                              .arity = 3,
                                              .flags = flag::write | flag::fast,
                                              .acl = acl_category::keyspace | acl_category::dangerous}};

}  // namespace

void add_database_commands(command_table& table) {
  table.add(dbsize_command, flushdb_command, flushall_command, swapdb_command);
}

}  // namespace strandkv::store
