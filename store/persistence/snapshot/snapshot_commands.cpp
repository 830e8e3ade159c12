#include "store/core.hpp"
#include "store/dispatch/handler.hpp"
#include "store/persistence/snapshot/snapshots.hpp"

namespace strandkv::store {
namespace {

constexpr std::string_view already_saving = "ERR Background save already in progress";

void save(command_context& /*context*/, arg_reader& /*args*/, reply_writer& reply, snapshots& saving) {
  if (saving.is_saving()) return reply.error(already_saving);
  if (const refusal refused = saving.save_now()) return reply.error("ERR " + *refused);
  reply.ok();
}
constexpr command_declaration save_command{
    save,
    {.name = "save",
     .summary = "Saves a snapshot, and serves nobody until it is on disk.",
     .since = "1.0.0",
     .group = command_group::server,
     .arity = 1,
     .flags = flag::admin | flag::noscript | flag::no_async_loading | flag::no_multi}};

void bgsave(command_context& context, arg_reader& args, reply_writer& reply, snapshots& saving) {
  const bool may_wait = args.accept("SCHEDULE");
  args.expect_end();
  if (args.failed()) return reply.error(args.error());
  if (saving.is_saving()) return reply.error(already_saving);

  const bool in_transaction = context.origin() == call_origin::transaction;
  if (in_transaction || (may_wait && saving.runner().busy())) {
    saving.save_when_possible();
    return reply.status("Background saving scheduled");
  }
  if (saving.runner().busy()) {
    return reply.error(
        "ERR Another child process is active (AOF?): can't BGSAVE right now. Use BGSAVE SCHEDULE in order to schedule "
        "a BGSAVE whenever possible.");
  }
  if (const refusal refused = saving.save_in_background()) return reply.error("ERR " + *refused);
  reply.status("Background saving started");
}
constexpr command_declaration bgsave_command{bgsave,
                                             {.name = "bgsave",
                                              .syntax = "[SCHEDULE]",
                                              .summary = "Saves the data as it is now, while serving goes on.",
                                              .since = "1.0.0",
                                              .group = command_group::server,
                                              .arity = -1,
                                              .flags = flag::admin | flag::noscript | flag::no_async_loading}};

void lastsave(command_context& /*context*/, arg_reader& /*args*/, reply_writer& reply, snapshots& saving) {
  reply.integer(saving.last_saved_at() / 1000);
}
constexpr command_declaration lastsave_command{lastsave,
                                               {.name = "lastsave",
                                                .summary = "Gives the Unix time at which the last snapshot was saved.",
                                                .since = "1.0.0",
                                                .group = command_group::server,
                                                .arity = 1,
                                                .flags = flag::loading | flag::stale | flag::fast,
                                                .acl = acl_category::admin | acl_category::dangerous,
                                                .tips = "nondeterministic_output"}};

void debug_reload(command_context& context, arg_reader& args, reply_writer& reply, snapshots& saving) {
  bool saves_first = true;
  snapshots::reload_options options;
  while (args.more()) {
    if (args.accept("MERGE")) {
      options.merge = true;
    } else if (args.accept("NOFLUSH")) {
      options.flush = false;
    } else if (args.accept("NOSAVE")) {
      saves_first = false;
    } else {
      args.fail("ERR DEBUG RELOAD only supports the MERGE, NOFLUSH and NOSAVE options.");
    }
  }
  if (args.failed()) return reply.error(args.error());

  context.log_nothing();
  if (const refusal refused = saves_first ? saving.save_now() : std::nullopt) return reply.error("ERR " + *refused);
  if (saving.reload(options)) return reply.error("ERR Error trying to load the RDB dump, check server logs.");
  reply.ok();
}
constexpr command_declaration debug_reload_command{debug_reload,
                                                   {.name = "debug|reload",
                                                    .syntax = "[MERGE] [NOFLUSH] [NOSAVE]",
                                                    .summary = "Saves a snapshot, empties the databases and loads it.",
                                                    .since = "1.0.0",
                                                    .group = command_group::server,
                                                    .arity = -2,
                                                    .flags = flag::admin | flag::noscript | flag::stale}};

}  // namespace

void add_snapshot_commands(core& parts, snapshots& saving) {
  parts.commands.with(saving).add(save_command, bgsave_command, lastsave_command, debug_reload_command);
}

}  // namespace strandkv::store
