#pragma once

#include <cstddef>
#include <optional>

#include <strandkv/reply.hpp>
#include <strandkv/request.hpp>

namespace strandkv::app {

/// The commands that put `popped` back where it was, if `asked` is a single blocking pop and took something.
/// BLMOVE and XREADGROUP need none, as what they take stays in the server.
std::optional<request> undo_pop(const request& asked, const reply& popped, std::size_t database);

}  // namespace strandkv::app
