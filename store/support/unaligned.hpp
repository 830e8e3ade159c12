#pragma once

#include <cstring>
#include <type_traits>

namespace strandkv::store {

/// Reads and writes values at any address, in this machine's byte order. Files use Boost.Endian instead.
template <class T>
  requires std::is_trivially_copyable_v<T>
T load_unaligned(const void* address) {
  T value;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer itself may be what is copied.
  std::memcpy(static_cast<void*>(&value), address, sizeof(T));
  return value;
}

template <class T>
  requires std::is_trivially_copyable_v<T>
void store_unaligned(void* address, T value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer itself may be what is copied.
  std::memcpy(address, static_cast<const void*>(&value), sizeof(T));
}

}  // namespace strandkv::store
