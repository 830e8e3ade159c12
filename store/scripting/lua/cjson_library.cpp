#include <array>
#include <climits>
#include <memory>

#include "store/scripting/lua/libraries.hpp"
#include "store/scripting/lua/machine.hpp"

namespace strandkv::store::lua {
namespace {

json_options& options_of(lua_State* thread) {
  return *static_cast<json_options*>(lua_touserdata(thread, lua_upvalueindex(1)));
}

void require_one_argument(lua_State* thread) {
  luaL_argcheck(thread, lua_gettop(thread) == 1, 1, "expected 1 argument");
}

int encode_json(lua_State* thread) {
  require_one_argument(thread);
  push_json_text(thread, options_of(thread));
  return 1;
}

int decode_json(lua_State* thread) {
  require_one_argument(thread);
  push_json_value(thread, text_argument(thread, 1), options_of(thread));
  return 1;
}

void expect_at_most(lua_State* thread, int count) {
  luaL_argcheck(thread, lua_gettop(thread) <= count, count + 1, "found too many arguments");
  lua_settop(thread, count);
}

// Each of these assigns an argument to an option unless it is nil, and then pushes the option's value.

void exchange_integer(lua_State* thread, int index, int& option, int min, int max) {
  if (!lua_isnil(thread, index)) {
    const std::int64_t value = truncate_number(luaL_checknumber(thread, index));
    if (value < min || value > max) {
      luaL_argerror(thread, 1, lua_pushfstring(thread, "expected integer between %d and %d", min, max));
    }
    option = static_cast<int>(value);
  }
  lua_pushinteger(thread, option);
}

void exchange_switch(lua_State* thread, int& option, bool may_be_null) {
  const std::array<const char*, 4> names{"off", "on", may_be_null ? "null" : nullptr, nullptr};
  if (lua_isboolean(thread, 1)) {
    option = lua_toboolean(thread, 1);
  } else if (!lua_isnil(thread, 1)) {
    option = luaL_checkoption(thread, 1, nullptr, names.data());
  }
  option == json_options::as_null ? lua_pushstring(thread, "null") : lua_pushboolean(thread, option);
}

template <int json_options::* Option, int Max = INT_MAX>
int integer_option(lua_State* thread) {
  expect_at_most(thread, 1);
  exchange_integer(thread, 1, options_of(thread).*Option, 1, Max);
  return 1;
}

template <int json_options::* Option>
int switch_option(lua_State* thread) {
  expect_at_most(thread, 1);
  exchange_switch(thread, options_of(thread).*Option, Option == &json_options::encode_invalid_numbers);
  return 1;
}

int sparse_array_options(lua_State* thread) {
  expect_at_most(thread, 3);
  json_options& options = options_of(thread);
  exchange_switch(thread, options.sparse_as_object, false);
  exchange_integer(thread, 2, options.sparse_ratio, 0, INT_MAX);
  exchange_integer(thread, 3, options.sparse_safe, 0, INT_MAX);
  return 3;
}

int new_cjson(lua_State* thread);

/// Replaces the options on top of the stack with a module that uses them.
void make_cjson_module(lua_State* thread) {
  constexpr auto functions = std::to_array<luaL_Reg>({
      {"encode", encode_json},
      {"decode", decode_json},
      {"new", new_cjson},
      {"encode_sparse_array", sparse_array_options},
      {"encode_max_depth", integer_option<&json_options::encode_max_depth>},
      {"decode_max_depth", integer_option<&json_options::decode_max_depth>},
      {"encode_number_precision", integer_option<&json_options::encode_number_precision, 14>},
      {"encode_keep_buffer", switch_option<&json_options::encode_keep_buffer>},
      {"encode_invalid_numbers", switch_option<&json_options::encode_invalid_numbers>},
      {"decode_invalid_numbers", switch_option<&json_options::decode_invalid_numbers>},
      {"decode_array_with_array_mt", switch_option<&json_options::decode_array_with_array_mt>},
      {nullptr, nullptr},
  });
  lua_pushlightuserdata(thread, nullptr);
  wrap_in_table(thread, "null");
  lua_insert(thread, -2);
  luaL_setfuncs(thread, functions.data(), 1);
  set_texts(thread, {{"_NAME", "cjson"}, {"_VERSION", "2.1.0"}});
}

int new_cjson(lua_State* thread) {
  std::construct_at(static_cast<json_options*>(lua_newuserdata(thread, sizeof(json_options))));
  make_cjson_module(thread);
  return 1;
}

}  // namespace

void push_cjson_library(lua_State* thread) {
  lua_pushlightuserdata(thread, &machine_of(thread).run.json);
  make_cjson_module(thread);
}

}  // namespace strandkv::store::lua
