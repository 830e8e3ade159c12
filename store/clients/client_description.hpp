#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "store/dispatch/session.hpp"

namespace strandkv::store {

enum class client_type : std::uint8_t { normal, replica, pubsub, primary };

client_type type_of(const session& client);
std::optional<client_type> client_type_named(std::string_view name);

/// Its buffers, queued commands and fixed cost.
std::size_t memory_of(const session& client);

/// A line of CLIENT LIST, without its line end.
std::string describe_client(const session& client, unix_ms now);

}  // namespace strandkv::store
