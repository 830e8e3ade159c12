#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "store/types/hyperloglog/registers.hpp"

/// The sparse encoding: runs of equal registers, each spelled in one of three ways.
///
///     00llllll             l + 1 empty registers
///     01llllll llllllll    l + 1 empty registers
///     1rrrrrll             l + 1 registers of rank r + 1
///
/// A client can store any bytes as runs, so nothing here relies on their covering each register once.
namespace strandkv::store::hyperloglog::sparse {

enum class outcome : std::uint8_t { unchanged, raised, needs_dense, corrupt };

/// The runs of registers that are all empty.
std::string empty();

/// Changes the runs that fill `bytes` from `start` on, unless that makes `bytes` grow beyond `size_limit`.
outcome raise(std::string& bytes, std::size_t start, observation seen, std::size_t size_limit);
/// Raises each of `registers` to its counterpart. False if the runs are corrupt.
bool merge(std::string_view runs, register_array& registers);
/// As PFDEBUG DECODE shows them.
std::string describe(std::string_view runs);

}  // namespace strandkv::store::hyperloglog::sparse
