#pragma once

#include "proto/reply_writer.hpp"

struct lua_State;

namespace strandkv::store::lua {

/// Replies with the value on top of the stack, and leaves it there. No metamethod runs.
void reply_with_result(lua_State* thread, proto::reply_writer& reply);

}  // namespace strandkv::store::lua
