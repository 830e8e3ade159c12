#include "store/scripting/commands.hpp"

namespace strandkv::store {
namespace {

void run_cached(command_context& context, const arg_reader& args, reply_writer& reply, script_runner& runner,
                script_cache& cache, const cached_script& script, const script_arguments& given) {
  runner.run(context, cache.interpreter(), {script.code, script.digest.text(), args.all(), given.keys, given.values},
             script.flags, reply);
}

void eval(command_context& context, arg_reader& args, reply_writer& reply, script_runner& runner, script_cache& cache) {
  const std::string_view source = args.next();
  const script_arguments given{args, errors::not_integer};
  const cached_script* const script =
      args.failed() ? nullptr : cache.add(source, script_cache::tenure::evictable, args);
  if (script == nullptr) return reply.error(args.error());
  run_cached(context, args, reply, runner, cache, *script, given);
}
constexpr command_declaration eval_command{eval,
                                           running_code({.name = "eval",
                                                         .syntax = "script numkeys [key [key ...]] [arg [arg ...]]",
                                                         .summary = "Runs a Lua script.",
                                                         .since = "2.6.0",
                                                         .group = command_group::scripting,
                                                         .arity = -3})};
constexpr command_declaration eval_ro_command{eval,
                                              running_code({.name = "eval_ro",
                                                            .syntax = "script numkeys [key [key ...]] [arg [arg ...]]",
                                                            .summary = "Runs a Lua script that may not write.",
                                                            .since = "7.0.0",
                                                            .group = command_group::scripting,
                                                            .arity = -3})};

void evalsha(command_context& context, arg_reader& args, reply_writer& reply, script_runner& runner,
             script_cache& cache) {
  constexpr std::string_view no_script = "NOSCRIPT No matching script. Please use EVAL.";
  const std::string_view digest = args.next();
  if (digest.size() != sha1_digest::length) args.fail(no_script);
  const script_arguments given{args, errors::not_integer};
  if (args.failed()) return reply.error(args.error());

  const cached_script* const script = cache.use(digest);
  if (script == nullptr) return reply.error(no_script);
  run_cached(context, args, reply, runner, cache, *script, given);
}
constexpr command_declaration evalsha_command{evalsha,
                                              running_code({.name = "evalsha",
                                                            .syntax = "sha1 numkeys [key [key ...]] [arg [arg ...]]",
                                                            .summary = "Runs a cached Lua script, given its SHA-1.",
                                                            .since = "2.6.0",
                                                            .group = command_group::scripting,
                                                            .arity = -3})};
constexpr command_declaration evalsha_ro_command{
    evalsha, running_code({.name = "evalsha_ro",
                           .syntax = "sha1 numkeys [key [key ...]] [arg [arg ...]]",
                           .summary = "Runs a cached Lua script that may not write, given its SHA-1.",
                           .since = "7.0.0",
                           .group = command_group::scripting,
                           .arity = -3})};

constexpr command_declaration script_command{nullptr,
                                             {.name = "script",
                                              .summary = "Manages the cache of Lua scripts.",
                                              .since = "2.6.0",
                                              .group = command_group::scripting,
                                              .arity = -2}};

void script_load(command_context& /*context*/, arg_reader& args, reply_writer& reply, script_cache& cache) {
  const cached_script* const script = cache.add(args.next(), script_cache::tenure::pinned, args);
  if (script == nullptr) return reply.error(args.error());
  reply.bulk(script->digest.text());
}
constexpr command_declaration script_load_command{
    script_load,
    {.name = "script|load",
     .syntax = "script",
     .summary = "Compiles a script, keeps it until SCRIPT FLUSH, and gives its SHA-1.",
     .since = "2.6.0",
     .group = command_group::scripting,
     .arity = 3,
     .flags = flag::noscript | flag::stale,
     .tips = "request_policy:all_nodes response_policy:all_succeeded"}};

void script_exists(command_context& /*context*/, arg_reader& args, reply_writer& reply, const script_cache& cache) {
  reply.array(args.remaining());
  for (const std::string_view digest : args.rest()) reply.integer(cache.find(digest) != nullptr);
}
constexpr command_declaration script_exists_command{
    script_exists,
    {.name = "script|exists",
     .syntax = "sha1 [sha1 ...]",
     .summary = "Tells which of some scripts are cached.",
     .since = "2.6.0",
     .group = command_group::scripting,
     .arity = -3,
     .flags = flag::noscript,
     .tips = "request_policy:all_shards response_policy:agg_logical_and"}};

void script_flush(command_context& /*context*/, arg_reader& args, reply_writer& reply, script_cache& cache) {
  if (!args.accept("ASYNC")) args.accept("SYNC");
  if (args.more()) return reply.error("ERR SCRIPT FLUSH only support SYNC|ASYNC option");
  cache.clear();
  reply.ok();
}
constexpr command_declaration script_flush_command{script_flush,
                                                   {.name = "script|flush",
                                                    .syntax = "[ASYNC | SYNC]",
                                                    .summary = "Empties the cache of scripts.",
                                                    .since = "2.6.0",
                                                    .group = command_group::scripting,
                                                    .arity = -2,
                                                    .flags = flag::noscript,
                                                    .tips = "request_policy:all_nodes response_policy:all_succeeded"}};

void script_kill(command_context& /*context*/, arg_reader& /*args*/, reply_writer& reply, script_runner& runner) {
  runner.kill(lua::code_kind::script, reply);
}
constexpr command_declaration script_kill_command{script_kill,
                                                  {.name = "script|kill",
                                                   .summary = "Ends the running script, unless it has written.",
                                                   .since = "2.6.0",
                                                   .group = command_group::scripting,
                                                   .arity = 2,
                                                   .flags = flag::noscript | flag::allow_busy,
                                                   .tips = "request_policy:all_shards response_policy:one_succeeded"}};

void script_debug(command_context& /*context*/, arg_reader& args, reply_writer& reply) {
  if (args.accept("NO")) return reply.ok();
  if (args.accept("YES") || args.accept("SYNC")) return reply.error("ERR This server has no Lua debugger");
  reply.error("ERR Use SCRIPT DEBUG YES/SYNC/NO");
}
constexpr command_declaration script_debug_command{script_debug,
                                                   {.name = "script|debug",
                                                    .syntax = "<YES | SYNC | NO>",
                                                    .summary = "Accepts only NO, as there is no debugger.",
                                                    .since = "3.2.0",
                                                    .group = command_group::scripting,
                                                    .arity = 3,
                                                    .flags = flag::noscript}};

void lift_script_restrictions(command_context& /*context*/, arg_reader& args, reply_writer& reply,
                              script_runner& runner) {
  runner.set_unrestricted(proto::parse_integer(args.next()).value_or(0) != 0);
  reply.ok();
}
constexpr command_declaration lift_script_restrictions_command{
    lift_script_restrictions,
    {.name = "debug|set-disable-deny-scripts",
     .syntax = "flag",
     .summary = "With 1, lets scripts call commands that they usually may not.",
     .since = "7.0.0",
     .group = command_group::server,
     .arity = 3,
     .flags = flag::admin | flag::noscript | flag::loading | flag::stale}};

}  // namespace

void add_script_commands(command_table& commands, script_runner& runner, script_cache& cache) {
  commands.with(runner, cache)
      .add(eval_command, eval_ro_command, evalsha_command, evalsha_ro_command, script_command, script_load_command,
           script_exists_command, script_flush_command, script_kill_command, script_debug_command,
           help_command("script|help", "5.0.0", command_group::scripting), lift_script_restrictions_command);
}

}  // namespace strandkv::store
