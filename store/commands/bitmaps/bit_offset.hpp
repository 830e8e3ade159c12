#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "store/dispatch/arg_reader.hpp"

namespace strandkv::store {

/// Reads the offset of a bit within `longest_string` bytes. The word counts units of `unit` bits.
inline std::uint64_t to_bit_offset(arg_reader& args, std::string_view word, std::uint64_t longest_string,
                                   unsigned unit = 1) {
  constexpr std::string_view error = "ERR bit offset is not an integer or out of range";
  const std::uint64_t offset =
      static_cast<std::uint64_t>(args.to_integer_in(word, 0, std::numeric_limits<std::int64_t>::max() / unit, error)) *
      unit;
  if (offset / 8 >= longest_string) args.fail(error);
  return offset;
}

}  // namespace strandkv::store
