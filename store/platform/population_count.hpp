#pragma once

#include <cstdint>
#include <string_view>

namespace strandkv::store::platform {

/// Counts the bits that are set, with the processor's instruction for it if there is one.
std::uint64_t population_count(std::string_view bytes);

}  // namespace strandkv::store::platform
