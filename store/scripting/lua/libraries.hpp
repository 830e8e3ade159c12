#pragma once

// The libraries that scripts see.

#include "store/scripting/lua/interpreter.hpp"

namespace strandkv::store::lua {

/// Gives a new state its read-only globals, and pushes the real table behind them.
void open_sandbox(lua_State* thread, code_kind kind);
/// Pushes the table of all that a library sees while it is loaded.
void push_library_globals(lua_State* thread);

/// Replaces the standard functions that could catch a script's end, load bytecode or leave state behind.
void restrict_base_library(lua_State* thread);
/// Makes `math` and `bit` behave as Redis's do.
void adapt_number_libraries(lua_State* thread);

/// Each of these pushes a new table.
void push_redis_library(lua_State* thread, code_kind kind);
/// The part of `redis` that needs no running script: logging and the version.
void push_redis_basics(lua_State* thread);
void push_cjson_library(lua_State* thread);
void push_cmsgpack_library(lua_State* thread);
void push_struct_library(lua_State* thread);

}  // namespace strandkv::store::lua
