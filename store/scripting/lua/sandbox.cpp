#include <array>

#include "store/scripting/lua/libraries.hpp"
#include "store/scripting/lua/machine.hpp"
#include "store/scripting/lua/read_only.hpp"
#include "store/support/text.hpp"

namespace strandkv::store::lua {
namespace {

// Only what is listed is visible, so a newer LuaJIT adds nothing to the sandbox.
constexpr std::string_view allowed_globals =
    "_VERSION assert collectgarbage error gcinfo getmetatable ipairs load loadstring next pairs pcall rawequal rawget "
    "rawset select setmetatable tonumber tostring type unpack xpcall";

struct standard_library {
  const char* name;
  std::string_view allowed;
};

constexpr std::array<standard_library, 6> standard_libraries{{
    {"bit", "arshift band bnot bor bswap bxor lshift rol ror rshift tobit tohex"},
    {"coroutine", "create resume running status wrap yield"},
    {"math",
     "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp huge ldexp log log10 max min mod modf pi pow rad "
     "random randomseed sin sinh sqrt tan tanh"},
    {"os", "clock"},
    {"string", "byte char dump find format gfind gmatch gsub len lower match rep reverse sub upper"},
    {"table", "concat foreach foreachi getn insert maxn remove sort"},
}};

void open_standard_libraries(lua_State* thread) {
  for (const lua_CFunction open :
       {luaopen_base, luaopen_bit, luaopen_math, luaopen_os, luaopen_string, luaopen_table}) {
    lua_pushcfunction(thread, open);
    lua_call(thread, 0, 0);
  }
  // Compiled code would never reach a checkpoint.
  luaJIT_setmode(thread, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_OFF);
}

void add_old_name(lua_State* thread, const char* library, const char* name, const char* old_name) {
  lua_getglobal(thread, library);
  lua_getfield(thread, -1, name);
  lua_setfield(thread, -2, old_name);
  lua_pop(thread, 1);
}

/// LuaJIT makes an FFI value of a literal such as `1LL` even without the library. This leaves them no operation.
void disarm_ffi_values(lua_State* thread) {
  const int top = lua_gettop(thread);
  if (luaL_dostring(thread, "return 0LL") == 0 && lua_getmetatable(thread, -1) != 0) {
    for (lua_pushnil(thread); lua_next(thread, -2) != 0;) {
      lua_pop(thread, 1);
      if (text_at(thread, -1) == "__metatable") continue;
      lua_pushvalue(thread, -1);
      lua_pushnil(thread);
      lua_rawset(thread, -4);
    }
  }
  lua_settop(thread, top);
}

/// Replaces the table on top of the stack with a copy that has only `names`.
void keep_only(lua_State* thread, std::string_view names) {
  lua_newtable(thread);
  for (const std::string_view name : split(names)) {
    push_text(thread, name);
    lua_pushvalue(thread, -1);
    lua_rawget(thread, -4);
    lua_rawset(thread, -3);
  }
  lua_remove(thread, -2);
}

/// Moves the library on top of the stack into the table below it.
void add_library(lua_State* thread, const char* name) {
  make_read_only(thread);
  lua_setfield(thread, -2, name);
}

/// Methods of strings come straight from the real `string` table, which scripts must not get hold of.
void protect_string_methods(lua_State* thread, int globals) {
  lua_pushliteral(thread, "");
  const int any_string = lua_gettop(thread);
  lua_getmetatable(thread, any_string);
  lua_getfield(thread, globals, "string");
  luaL_getmetafield(thread, -1, "__index");
  lua_setfield(thread, -3, "__index");
  hide_metatable(thread, any_string);
  lua_pop(thread, 2);
}

void install_globals(lua_State* thread, int globals) {
  lua_pushvalue(thread, globals);
  refuse_missing_names(thread);
  make_read_only(thread);
  lua_pushvalue(thread, -1);
  lua_setfield(thread, globals, "_G");
  lua_pushvalue(thread, -1);
  lua_replace(thread, LUA_GLOBALSINDEX);
  hide_metatable(thread, LUA_GLOBALSINDEX);
}

}  // namespace

void open_sandbox(lua_State* thread, code_kind kind) {
  open_standard_libraries(thread);
  add_old_name(thread, "math", "fmod", "mod");
  add_old_name(thread, "string", "gmatch", "gfind");
  disarm_ffi_values(thread);
  teach_libraries_about_views(thread);
  restrict_base_library(thread);
  adapt_number_libraries(thread);

  lua_pushvalue(thread, LUA_GLOBALSINDEX);
  keep_only(thread, allowed_globals);
  for (const auto& [name, allowed] : standard_libraries) {
    lua_getglobal(thread, name);
    keep_only(thread, allowed);
    add_library(thread, name);
  }
  push_redis_library(thread, kind);
  add_library(thread, "redis");
  push_cjson_library(thread);
  add_library(thread, "cjson");
  push_cmsgpack_library(thread);
  add_library(thread, "cmsgpack");
  push_struct_library(thread);
  add_library(thread, "struct");

  protect_string_methods(thread, lua_gettop(thread));
  install_globals(thread, lua_gettop(thread));
}

}  // namespace strandkv::store::lua
