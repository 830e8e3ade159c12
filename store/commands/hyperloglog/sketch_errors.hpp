#pragma once

#include <string_view>

#include "store/dispatch/errors.hpp"
#include "store/keyspace/record.hpp"
#include "store/types/hyperloglog/sketch.hpp"

namespace strandkv::store {

inline constexpr std::string_view corrupt_sketch = "INVALIDOBJ Corrupted HLL object detected";

/// Empty if the key holds a sketch, or is missing.
inline std::string_view sketch_type_error(const record* key) {
  if (key == nullptr) return {};
  if (key->type() != value_type::string) return errors::wrong_type;
  return hyperloglog::is_sketch(key->text()) ? "" : "WRONGTYPE Key is not a valid HyperLogLog string value.";
}

}  // namespace strandkv::store
