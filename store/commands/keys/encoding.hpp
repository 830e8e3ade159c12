#pragma once

#include <cstddef>
#include <string_view>

#include "proto/numbers.hpp"
#include "store/keyspace/record.hpp"

namespace strandkv::store {

/// The name of the encoding that Redis would most likely use for the key's value.
inline std::string_view encoding_of(const record& key) {
  constexpr std::size_t longest_embedded_string = 44;
  if (key.type() != value_type::string) return key.items().encoding();
  if (proto::parse_integer(key.text())) return "int";
  return key.text().size() <= longest_embedded_string ? "embstr" : "raw";
}

}  // namespace strandkv::store
