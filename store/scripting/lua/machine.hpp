#pragma once

// What the C functions that Lua calls have in common.
//
// On Windows a Lua error skips C++ destructors, and nearly any call of Lua's API can raise one. So these functions have
// no local variable with a destructor: what they need of that kind is in the `machine`.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <lua.hpp>

#include "store/scripting/lua/interpreter.hpp"
#include "store/scripting/lua/json.hpp"
#include "store/scripting/lua/value_builder.hpp"
#include "store/support/random.hpp"

namespace strandkv::store::lua {

/// POSIX's rand48, so that a seed gives the numbers that it gives in Redis.
using rand48 = std::linear_congruential_engine<std::uint64_t, 0x5DEECE66D, 0xB, std::uint64_t{1} << 48U>;

/// All that a script can change outside its own variables. Each run starts with a new one.
struct run_state {
  proto::protocol version = proto::protocol::resp2;
  json_options json{};
  std::optional<rand48> seeded_random{};
  std::size_t commands_called = 0;
  /// Once set, no error can be caught.
  std::string_view stop_reason{};
  /// Not null while a library is being loaded.
  std::vector<registered_function>* registered = nullptr;
  std::size_t registered_bytes = 0;
};

/// A Lua state and what belongs to it.
struct machine {
  explicit machine(script_host& server);
  machine(const machine&) = delete;
  machine& operator=(const machine&) = delete;
  ~machine();

  bool has_room_for(std::size_t bytes) const { return bytes <= memory_limit && heap_bytes <= memory_limit - bytes; }

  script_host& host;
  std::size_t heap_bytes = 0;
  std::size_t memory_limit = 0;
  /// A refused allocation is a Lua error, so none is refused while C++ code with destructors is on the stack.
  bool refuses_allocations = false;

  run_state run;
  rand48 random{fresh_seed()};
  /// Where the error that ended the run was raised.
  std::string error_place;

  // Room to work in.
  std::string text;
  std::vector<std::string_view> words;
  std::vector<proto::number_text> numbers;
  value_builder reply{*this};

  lua_State* main_thread;
};

inline machine& machine_of(lua_State* thread) {
  void* owner = nullptr;
  lua_getallocf(thread, &owner);
  return *static_cast<machine*>(owner);
}

inline constexpr const char* out_of_memory = "not enough memory";

/// Raises the value on top of the stack.
[[noreturn]] inline void throw_value(lua_State* thread) {
  lua_error(thread);
  std::abort();
}

/// Raises a message that starts with the caller's place. The format is that of `lua_pushfstring`.
template <class... Values>
[[noreturn]] void fail(lua_State* thread, const char* format, Values... values) {
  luaL_error(thread, format, values...);
  std::abort();
}

/// Raises `{err = message}`.
[[noreturn]] void fail_with_reply(lua_State* thread, std::string_view message);

/// Lets the host suspend or stop the script. Call it wherever C code can loop or recurse without end.
void checkpoint(lua_State* thread);

/// Fails if the heap and `machine::text` could not grow by `bytes` within the limit.
void require_room(lua_State* thread, std::size_t bytes);
/// Appends to `machine::text`, within the limit.
void append_text(lua_State* thread, std::string_view bytes);
/// The low `size` bytes of `value`, and zeros beyond the eighth.
void append_integer(lua_State* thread, std::uint64_t value, std::size_t size, bool big_endian);
/// The reverse of `append_integer`.
std::uint64_t read_integer(std::string_view bytes, bool big_endian, bool is_signed);
/// Pushes the float or the double that `bytes` hold.
void push_floating(lua_State* thread, std::string_view bytes, bool big_endian);

inline void push_text(lua_State* thread, std::string_view text) { lua_pushlstring(thread, text.data(), text.size()); }

/// A number is turned into a string where it stands. Any other value is empty.
inline std::string_view text_at(lua_State* thread, int index) {
  std::size_t size = 0;
  const char* const bytes = lua_tolstring(thread, index, &size);
  return {bytes, size};
}

inline std::string_view text_argument(lua_State* thread, int index) {
  std::size_t size = 0;
  const char* const bytes = luaL_checklstring(thread, index, &size);
  return {bytes, size};
}

/// Redis treats the texts of errors and statuses as C strings.
inline std::string_view before_nul(std::string_view text) { return text.substr(0, text.find('\0')); }

/// Drops the fraction. What does not fit becomes the lowest integer, as in Redis on x86.
inline std::int64_t truncate_number(double value) {
  return value >= -0x1p63 && value < 0x1p63 ? static_cast<std::int64_t>(value) : INT64_MIN;
}

/// Pushes a field of the table on top of the stack, with no metamethod, and returns its type.
inline int push_field(lua_State* thread, std::string_view name) {
  push_text(thread, name);
  lua_rawget(thread, -2);
  return lua_type(thread, -1);
}

/// Replaces the value on top of the stack with `{[name] = value}`.
void wrap_in_table(lua_State* thread, const char* name);
void push_error_table(lua_State* thread, std::string_view message);
/// The field that marks the table of an error which the statistics have counted.
inline constexpr const char* counted_mark = "ignore_error_stats_update";

/// These add fields to the table on top of the stack.
void set_functions(lua_State* thread, std::initializer_list<luaL_Reg> functions);
void set_texts(lua_State* thread, std::initializer_list<std::pair<const char*, const char*>> texts);

}  // namespace strandkv::store::lua
