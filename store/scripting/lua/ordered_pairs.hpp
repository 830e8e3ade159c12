#pragma once

#include <algorithm>
#include <cstddef>

#include "store/scripting/lua/machine.hpp"

namespace strandkv::store::lua {

/// Calls `visit()` with each key and value of the table on top of the stack pushed, the string keys last and sorted.
///
/// LuaJIT's order of string keys changes from run to run, and scripts expect equal tables to encode equally: they
/// remove a set's member by encoding it again. The keys are stacked in `machine::words`, so calls can nest.
template <class Order, class Visit>
void for_each_pair(lua_State* thread, const Order& order, const Visit& visit) {
  std::vector<std::string_view>& keys = machine_of(thread).words;
  const std::size_t first = keys.size();
  for (lua_pushnil(thread); lua_next(thread, -2) != 0; lua_pop(thread, 1)) {
    lua_type(thread, -2) == LUA_TSTRING ? keys.push_back(text_at(thread, -2)) : visit();
  }
  require_room(thread, keys.size() * sizeof(std::string_view));
  std::sort(keys.begin() + static_cast<std::ptrdiff_t>(first), keys.end(), order);
  for (std::size_t index = first; index < keys.size(); ++index) {
    push_text(thread, keys[index]);
    lua_pushvalue(thread, -1);
    lua_rawget(thread, -3);
    visit();
    lua_pop(thread, 2);
  }
  keys.resize(first);
}

/// What the encoders need to tell a list from a map.
struct table_shape {
  std::size_t size = 0;
  bool has_only_indices = true;
  double highest_index = 0;
};

/// That of the table on top of the stack.
inline table_shape shape_of_table(lua_State* thread) {
  table_shape shape;
  for (lua_pushnil(thread); lua_next(thread, -2) != 0; lua_pop(thread, 1)) {
    ++shape.size;
    const double index = lua_type(thread, -2) == LUA_TNUMBER ? lua_tonumber(thread, -2) : 0;
    if (index < 1 || index > INT32_MAX || static_cast<int>(index) != index) shape.has_only_indices = false;
    shape.highest_index = std::max(shape.highest_index, index);
  }
  return shape;
}

}  // namespace strandkv::store::lua
