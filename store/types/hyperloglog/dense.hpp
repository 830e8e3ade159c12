#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "store/types/hyperloglog/registers.hpp"

/// The dense encoding: four registers in each three bytes, the first in the lowest bits.
namespace strandkv::store::hyperloglog::dense {

inline constexpr std::size_t size = register_count * register_bits / 8;

/// False if the register was that high already.
bool raise(std::span<char> packed, observation seen);
/// Raises each of `registers` to its counterpart.
void merge(std::string_view packed, register_array& registers);
void pack(const register_array& registers, std::span<char> packed);

}  // namespace strandkv::store::hyperloglog::dense
