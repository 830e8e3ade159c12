#pragma once

#include <cstdint>
#include <string_view>

namespace strandkv::store::rdb {

/// Redis's CRC-64 (Jones's polynomial, reflected, starting from zero). Pass the result for what came before as `crc`.
std::uint64_t crc64(std::string_view bytes, std::uint64_t crc = 0);

/// What `crc` becomes after `count` zero bytes, in logarithmic time.
std::uint64_t crc64_after_zeros(std::uint64_t crc, std::uint64_t count);

}  // namespace strandkv::store::rdb
