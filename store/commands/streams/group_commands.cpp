#include <algorithm>
#include <optional>

#include "store/blocking/blocked_clients.hpp"
#include "store/commands/streams/consumer_visit.hpp"

namespace strandkv::store {
namespace {

constexpr command_declaration xgroup_command{nullptr,
                                             {.name = "xgroup",
                                              .summary = "Manages the consumer groups of streams.",
                                              .since = "5.0.0",
                                              .group = command_group::stream,
                                              .arity = -2}};

/// Null, after replying with the error, unless the key holds a stream.
stream* find_grouped_stream(key_editor& key, reply_writer& reply) {
  stream* const log = key.find<stream>();
  if (log != nullptr) return log;
  reply.error(key.exists() ? errors::wrong_type
                           : "ERR The XGROUP subcommand requires the key to exist. Note that for CREATE you may want "
                             "to use the MKSTREAM option to create an empty stream automatically.");
  return nullptr;
}

/// Null, after replying with the error, unless the key holds a stream with this group.
consumer_group* find_managed_group(key_editor& key, std::string_view name, reply_writer& reply) {
  stream* const log = find_grouped_stream(key, reply);
  if (log == nullptr) return nullptr;
  consumer_group* const group = log->find_group(name);
  if (group == nullptr) reply.error(errors::no_group(key.key(), name));
  return group;
}

/// The options of CREATE and SETID.
struct position_options {
  bool make_stream = false;
  std::optional<std::uint64_t> entries_read;
};

position_options read_position_options(arg_reader& args, bool may_make_stream) {
  position_options options;
  while (args.more()) {
    if (may_make_stream && args.accept("MKSTREAM")) {
      options.make_stream = true;
    } else if (args.accept("ENTRIESREAD", 1)) {
      const std::int64_t number = args.integer();
      if (number < -1) args.fail("ERR value for ENTRIESREAD must be positive or -1");
      options.entries_read = number >= 0 ? std::optional{static_cast<std::uint64_t>(number)} : std::nullopt;
    } else {
      args.fail(errors::subcommand_misused("XGROUP", args.all()[1]));
    }
  }
  return options;
}

/// No ID means the end of the stream.
void place_group(consumer_group& group, const stream& log, std::optional<stream_id> id,
                 const position_options& options) {
  group.last_delivered = id.value_or(log.last_id);
  group.entries_read = options.entries_read;
  if (group.entries_read > log.entries_added) group.entries_read = log.entries_added;
}

void report_group_change(key_editor& key, std::string_view event) {
  key.changed_unobserved();
  key.announce(event_class::stream, event);
}

void xgroup_create(command_context& context, arg_reader& args, reply_writer& reply, const stream_settings& settings) {
  const auto [name, group_name, position] = args.take<3>();
  const std::size_t option_words = args.remaining();
  const position_options options = read_position_options(args, /*may_make_stream=*/true);
  if (args.failed()) return reply.error(args.error());

  key_editor key = context.db().edit(name);
  if ((key.exists() || !options.make_stream) && find_grouped_stream(key, reply) == nullptr) return;
  if (option_words > 3) args.fail(errors::subcommand_misused("XGROUP", args.all()[1]));
  const auto id = position == "$" ? std::nullopt : std::optional{to_stream_id(args, position)};
  if (args.failed()) return reply.error(args.error());

  const bool makes_stream = !key.exists();
  stream& log = obtain_stream(key, settings);
  consumer_group* const group = log.add_group(group_name);
  if (group == nullptr) return reply.error("BUSYGROUP Consumer Group name already exists");
  place_group(*group, log, id, options);
  if (makes_stream) key.changed();
  report_group_change(key, "xgroup-create");
  reply.ok();
}
constexpr command_declaration xgroup_create_command{
    xgroup_create,
    {.name = "xgroup|create",
     .syntax = "key group <id | $> [MKSTREAM] [ENTRIESREAD entries-read]",
     .summary = "Creates a group that reads on from an ID.",
     .since = "5.0.0",
     .group = command_group::stream,
     .arity = -5,
     .flags = flag::write | flag::denyoom,
     .keys = {key_at(2, key_use::rw | key_use::insert)}}};

void xgroup_setid(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, group_name, position] = args.take<3>();
  const std::size_t option_words = args.remaining();
  const position_options options = read_position_options(args, /*may_make_stream=*/false);
  if (args.failed()) return reply.error(args.error());

  key_editor key = context.db().edit(name);
  consumer_group* const group = find_managed_group(key, group_name, reply);
  if (group == nullptr) return;
  if (option_words > 2) args.fail(errors::subcommand_misused("XGROUP", args.all()[1]));
  const auto id = position == "$" ? std::nullopt : std::optional{to_id_or_extreme(args, position)};
  if (args.failed()) return reply.error(args.error());

  place_group(*group, *key.find<stream>(), id, options);
  report_group_change(key, "xgroup-setid");
  reply.ok();
}
constexpr command_declaration xgroup_setid_command{xgroup_setid,
                                                   {.name = "xgroup|setid",
                                                    .syntax = "key group <id | $> [ENTRIESREAD entries-read]",
                                                    .summary = "Sets the ID from which a group reads on.",
                                                    .since = "5.0.0",
                                                    .group = command_group::stream,
                                                    .arity = -5,
                                                    .flags = flag::write,
                                                    .keys = {key_at(2, key_use::rw | key_use::update)}}};

void xgroup_destroy(command_context& context, arg_reader& args, reply_writer& reply, blocked_clients& blocking) {
  key_editor key = context.db().edit(args.next());
  stream* const log = find_grouped_stream(key, reply);
  if (log == nullptr) return;
  const bool erased = log->erase_group(args.next());
  if (erased) {
    report_group_change(key, "xgroup-destroy");
    blocking.signal(context.db().index(), key.key());
  }
  reply.integer(erased);
}
constexpr command_declaration xgroup_destroy_command{
    xgroup_destroy,
    {.name = "xgroup|destroy",
     .syntax = "key group",
     .summary = "Deletes a group with its consumers and pending entries.",
     .since = "5.0.0",
     .group = command_group::stream,
     .arity = 4,
     .flags = flag::write,
     .keys = {key_at(2, key_use::rw | key_use::remove)}}};

void xgroup_createconsumer(command_context& context, arg_reader& args, reply_writer& reply) {
  key_editor key = context.db().edit(args.next());
  consumer_group* const group = find_managed_group(key, args.next(), reply);
  if (group == nullptr) return;
  reply.integer(create_consumer(key, *group, args.next(), context.now()) != nullptr);
}
constexpr command_declaration xgroup_createconsumer_command{xgroup_createconsumer,
                                                            {.name = "xgroup|createconsumer",
                                                             .syntax = "key group consumer",
                                                             .summary = "Adds a consumer to a group.",
                                                             .since = "6.2.0",
                                                             .group = command_group::stream,
                                                             .arity = 5,
                                                             .flags = flag::write | flag::denyoom,
                                                             .keys = {key_at(2, key_use::rw | key_use::insert)}}};

void xgroup_delconsumer(command_context& context, arg_reader& args, reply_writer& reply) {
  key_editor key = context.db().edit(args.next());
  consumer_group* const group = find_managed_group(key, args.next(), reply);
  if (group == nullptr) return;
  stream_consumer* const consumer = group->find_consumer(args.next());
  if (consumer == nullptr) return reply.integer(0);
  reply.integer(consumer->pending.size());
  group->erase_consumer(*consumer);
  report_group_change(key, "xgroup-delconsumer");
}
constexpr command_declaration xgroup_delconsumer_command{xgroup_delconsumer,
                                                         {.name = "xgroup|delconsumer",
                                                          .syntax = "key group consumer",
                                                          .summary = "Deletes a consumer with its pending entries.",
                                                          .since = "5.0.0",
                                                          .group = command_group::stream,
                                                          .arity = 5,
                                                          .flags = flag::write,
                                                          .keys = {key_at(2, key_use::rw | key_use::remove)}}};

}  // namespace

void add_stream_group_commands(command_table& commands, stream_settings& settings, blocked_clients& blocking) {
  commands.with(settings, blocking)
      .add(xgroup_command, xgroup_create_command, xgroup_setid_command, xgroup_destroy_command,
           xgroup_createconsumer_command, xgroup_delconsumer_command,
           help_command("xgroup|help", "5.0.0", command_group::stream));
}

}  // namespace strandkv::store
