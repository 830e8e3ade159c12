#pragma once

#include "store/dispatch/handler.hpp"
#include "store/scripting/function_libraries.hpp"
#include "store/scripting/script_cache.hpp"
#include "store/scripting/script_runner.hpp"

namespace strandkv::store {

void add_script_commands(command_table& commands, script_runner& runner, script_cache& cache);
void add_function_commands(command_table& commands, script_runner& runner, function_libraries& libraries);

/// Completes the declaration of a command that runs code. The name of a read-only one ends in "_ro".
constexpr command_spec running_code(command_spec spec) {
  const bool is_read_only = spec.name.ends_with("_ro");
  spec.flags = runs_script | flag::noscript | flag::stale | flag::skip_monitor |
               (is_read_only ? flag::readonly : flag::may_replicate);
  spec.keys = {keys_counted_at(2, is_read_only ? key_use::read : key_use::modify)};
  return spec;
}

}  // namespace strandkv::store
