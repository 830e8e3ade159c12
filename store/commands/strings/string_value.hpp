#pragma once

#include <string_view>

#include "store/keyspace/record.hpp"

namespace strandkv::store {

// `key` is null for a missing key, which most commands read as an empty string.

inline bool is_other_than_string(const record* key) { return key != nullptr && key->type() != value_type::string; }

inline std::string_view text_or_empty(const record* key) { return key == nullptr ? std::string_view{} : key->text(); }

}  // namespace strandkv::store
