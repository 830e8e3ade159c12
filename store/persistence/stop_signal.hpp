#pragma once

#include <cstdint>

namespace strandkv::store {

/// Which of `shutdown-on-sigterm` and `shutdown-on-sigint` applies to a stop that the host asks for.
enum class stop_signal : std::uint8_t { terminate, interrupt };

}  // namespace strandkv::store
