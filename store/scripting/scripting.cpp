#include "store/scripting/scripting.hpp"

#include "store/core.hpp"
#include "store/dispatch/handler.hpp"

namespace strandkv::store {
namespace {

constexpr command_declaration function_command{nullptr,
                                               {.name = "function",
                                                .summary = "Manages libraries of Lua functions.",
                                                .since = "7.0.0",
                                                .group = command_group::scripting,
                                                .arity = -2}};

void function_flush(command_context& /*context*/, arg_reader& /*args*/, reply_writer& reply) { reply.ok(); }
constexpr command_declaration function_flush_command{function_flush,
                                                     {.name = "function|flush",
                                                      .syntax = "[ASYNC | SYNC]",
                                                      .summary = "Removes all libraries.",
                                                      .since = "7.0.0",
                                                      .group = command_group::scripting,
                                                      .arity = -2,
                                                      .flags = flag::write | flag::noscript}};

}  // namespace

scripting::scripting(core& parts) { parts.commands.add(function_command, function_flush_command); }

}  // namespace strandkv::store
