#pragma once

#include <cstdint>

namespace strandkv::store::rdb {

/// The first element of a stream's entry in a listpack.
namespace entry_flag {
inline constexpr std::int64_t deleted = 1;
/// The entry has only values: its names are those at the start of the listpack.
inline constexpr std::int64_t shared_names = 2;
}  // namespace entry_flag

inline constexpr std::uint64_t unknown_entries_read = ~std::uint64_t{0};

}  // namespace strandkv::store::rdb
