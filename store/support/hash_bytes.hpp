#pragma once

#include <cstdint>
#include <string_view>

namespace strandkv::store {

/// XXH3. The same on every platform for one seed.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed);

}  // namespace strandkv::store
