#include <array>

#include "store/scripting/lua/dialect.hpp"
#include "store/scripting/lua/libraries.hpp"
#include "store/scripting/lua/machine.hpp"

namespace strandkv::store::lua {
namespace {

constexpr int wrapped = lua_upvalueindex(1);

/// The checkpoint before bounds recursion. The one after passes on the end of a script that was stopped.
bool call_catching(lua_State* thread, int argument_count, int result_count, int handler = 0) {
  checkpoint(thread);
  if (lua_pcall(thread, argument_count, result_count, handler) == 0) return true;
  checkpoint(thread);
  return false;
}

int return_with_status(lua_State* thread, bool succeeded) {
  lua_pushboolean(thread, succeeded ? 1 : 0);
  lua_insert(thread, 1);
  return lua_gettop(thread);
}

/// As in Redis, a caught `{err = text}` becomes the text.
int protected_call(lua_State* thread) {
  luaL_checkany(thread, 1);
  const bool succeeded = call_catching(thread, lua_gettop(thread) - 1, LUA_MULTRET);
  if (!succeeded && lua_istable(thread, -1)) {
    push_field(thread, "err");
    lua_remove(thread, lua_isstring(thread, -1) != 0 ? -2 : -1);
  }
  return return_with_status(thread, succeeded);
}

int call_wrapped(lua_State* thread) {
  lua_pushvalue(thread, wrapped);
  lua_insert(thread, 1);
  lua_call(thread, lua_gettop(thread) - 1, LUA_MULTRET);
  return lua_gettop(thread);
}

/// The error that stops a script comes from a hook, and a handler of that would run with no hook to stop it.
int handle_unless_stopping(lua_State* thread) {
  return machine_of(thread).run.stop_reason.empty() ? call_wrapped(thread) : 1;
}

int protected_call_with_handler(lua_State* thread) {
  luaL_checkany(thread, 2);
  lua_settop(thread, 2);
  lua_pushcclosure(thread, handle_unless_stopping, 1);
  lua_insert(thread, 1);
  const bool succeeded = call_catching(thread, 0, LUA_MULTRET, 1);
  lua_remove(thread, 1);
  return return_with_status(thread, succeeded);
}

int enter_coroutine(lua_State* thread) {
  checkpoint(thread);
  const int result_count = call_wrapped(thread);
  checkpoint(thread);
  return result_count;
}

int wrap_coroutine(lua_State* thread) {
  call_wrapped(thread);
  lua_pushcclosure(thread, enter_coroutine, 1);
  return 1;
}

/// LuaJIT's own would spin in C on a `__tostring` that is `tostring`.
int to_string(lua_State* thread) {
  luaL_checkany(thread, 1);
  if (lua_isstring(thread, 1) != 0) {
    lua_settop(thread, 1);
    text_at(thread, 1);
    return 1;
  }
  checkpoint(thread);
  return luaL_callmeta(thread, 1, "__tostring") != 0 ? 1 : call_wrapped(thread);
}

int return_nil_and_error(lua_State* thread) {
  lua_pushnil(thread);
  lua_insert(thread, -2);
  return 2;
}

int load_text(lua_State* thread) {
  const std::string_view source = text_argument(thread, 1);
  return load_source(thread, source, luaL_optstring(thread, 2, source.data())) ? 1 : return_nil_and_error(thread);
}

int load_pieces(lua_State* thread) {
  luaL_checktype(thread, 1, LUA_TFUNCTION);
  const char* const name = luaL_optstring(thread, 2, "=(load)");
  luaL_Buffer source;
  luaL_buffinit(thread, &source);
  for (;;) {
    lua_pushvalue(thread, 1);
    if (!call_catching(thread, 0, 1)) return return_nil_and_error(thread);
    if (text_at(thread, -1).empty()) break;
    luaL_addvalue(&source);
  }
  lua_pop(thread, 1);
  luaL_pushresult(&source);
  return load_source(thread, text_at(thread, -1), name) ? 1 : return_nil_and_error(thread);
}

/// The options that tune the collector do nothing, as they would outlast the script.
int collect_garbage(lua_State* thread) {
  constexpr std::array<const char*, 8> options{"collect", "step",     "count",      "stop",
                                               "restart", "setpause", "setstepmul", nullptr};
  const std::string_view option =
      options[static_cast<std::size_t>(luaL_checkoption(thread, 1, "collect", options.data()))];
  if (option == "step") {
    lua_pushboolean(thread, lua_gc(thread, LUA_GCSTEP, luaL_optint(thread, 2, 0)));
    return 1;
  }
  if (option == "collect") lua_gc(thread, LUA_GCCOLLECT, 0);
  lua_pushnumber(thread, option == "count" ? static_cast<double>(machine_of(thread).heap_bytes) / 1024 : 0);
  return 1;
}

/// Replaces a function of the table on top of the stack with one that finds the old one at `wrapped`.
void wrap_function(lua_State* thread, const char* name, lua_CFunction wrapper) {
  lua_getfield(thread, -1, name);
  lua_pushcclosure(thread, wrapper, 1);
  lua_setfield(thread, -2, name);
}

}  // namespace

void restrict_base_library(lua_State* thread) {
  lua_pushvalue(thread, LUA_GLOBALSINDEX);
  set_functions(thread, {{"pcall", protected_call},
                         {"xpcall", protected_call_with_handler},
                         {"loadstring", load_text},
                         {"load", load_pieces},
                         {"collectgarbage", collect_garbage}});
  wrap_function(thread, "tostring", to_string);
  lua_getglobal(thread, "coroutine");
  wrap_function(thread, "resume", enter_coroutine);
  wrap_function(thread, "wrap", wrap_coroutine);
  lua_pop(thread, 2);
}

}  // namespace strandkv::store::lua
