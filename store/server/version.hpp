#pragma once

#include <string_view>

namespace strandkv::store {

/// The version of Redis whose behaviour this server has. Clients switch features on by it.
inline constexpr std::string_view redis_version = "8.8.0";

std::string_view strandkv_version();

}  // namespace strandkv::store
