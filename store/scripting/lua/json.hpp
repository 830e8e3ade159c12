#pragma once

#include <string_view>

struct lua_State;

namespace strandkv::store::lua {

/// The settings of `cjson`. A switch is 0 or 1.
struct json_options {
  /// The third value of `encode_invalid_numbers`.
  static constexpr int as_null = 2;

  int sparse_as_object = 0;
  int sparse_ratio = 2;
  int sparse_safe = 10;
  int encode_max_depth = 1000;
  int decode_max_depth = 1000;
  int encode_number_precision = 14;
  int encode_keep_buffer = 1;
  int encode_invalid_numbers = 0;
  int decode_invalid_numbers = 1;
  int decode_array_with_array_mt = 0;
};

/// A table whose metatable has this field is an array, even if it is empty.
inline constexpr const char* json_array_mark = "__is_cjson_array";

/// The bytes that have a short escape, and what follows the backslash for each.
inline constexpr std::string_view json_escaped_bytes = "\"\\/\b\f\n\r\t";
inline constexpr std::string_view json_escape_letters = "\"\\/bfnrt";

/// Pushes the JSON for the value on top of the stack.
void push_json_text(lua_State* thread, const json_options& options);
/// Pushes the value of `text`, which a NUL must follow, as one follows each Lua string.
void push_json_value(lua_State* thread, std::string_view text, const json_options& options);

}  // namespace strandkv::store::lua
