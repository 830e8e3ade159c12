#pragma once

#include <string_view>

struct lua_State;

namespace strandkv::store::lua {

/// Compiles Lua 5.1 source, never bytecode, and pushes the function; or pushes the error and returns false.
///
/// The source is first rewritten, line for line, where LuaJIT would treat it differently:
/// - Lua 5.1 ignores a backslash that starts no escape, and scripts rely on that in patterns such as "\.".
/// - In `return redis.call(...)`, LuaJIT's tail call would drop the frame whose line an error names.
bool load_source(lua_State* thread, std::string_view source, const char* chunk_name);

}  // namespace strandkv::store::lua
