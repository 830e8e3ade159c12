#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "store/types/hyperloglog/registers.hpp"

/// A sketch is the string that a key holds:
///
///     "HYLL" | encoding | 3 unused bytes | 8 bytes of cached count | registers, dense or sparse
namespace strandkv::store::hyperloglog {

enum class update : std::uint8_t { unchanged, changed, corrupt };

std::string empty_sketch();
/// Everything below is for a string that passes this. Sparse registers may still be corrupt.
bool is_sketch(std::string_view bytes);
bool is_dense(std::string_view sketch);
std::string_view encoded_registers(std::string_view sketch);

std::optional<std::uint64_t> cached_count(std::string_view sketch);
void cache_count(std::span<char> sketch, std::uint64_t count);

/// A sparse sketch becomes dense rather than grow beyond `sparse_limit` bytes.
update record_observation(std::string& sketch, observation seen, std::size_t sparse_limit);
/// The same for a dense sketch, which never changes its size.
update record_observation_in_place(std::span<char> dense_sketch, observation seen);

// These return false, and leave the sketch as it was, if it is corrupt.

/// Raises each of `registers` to the sketch's.
bool merge_sketch(std::string_view sketch, register_array& registers);
bool make_dense(std::string& sketch);

/// Raises the registers of a sketch that is not corrupt to `registers`, none of which is lower than its own.
void raise_sketch_to(std::string& sketch, const register_array& registers, std::size_t sparse_limit);

}  // namespace strandkv::store::hyperloglog
