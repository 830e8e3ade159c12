#pragma once

// Lua has no read-only tables. A script sees an empty table instead, a view, whose metatable reads from the real one
// and refuses writes. The functions that bypass metatables are replaced with ones that know views.

struct lua_State;

namespace strandkv::store::lua {

/// Replaces the table on top of the stack with a view of it.
void make_read_only(lua_State* thread);
/// Makes it an error to read what the table on top of the stack lacks.
void refuse_missing_names(lua_State* thread);
/// Has `getmetatable` give a harmless stand-in for the metatable of the value at `index`. It takes the stand-in's
/// `__index` from the top of the stack.
void hide_metatable(lua_State* thread, int index);
/// Has the view that all code takes for its globals show the table at `index`.
void show_as_globals(lua_State* thread, int index);

/// Call it once, before the others, with the standard libraries open.
void teach_libraries_about_views(lua_State* thread);

}  // namespace strandkv::store::lua
