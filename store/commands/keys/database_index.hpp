#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <utility>

#include "store/dispatch/arg_reader.hpp"
#include "store/keyspace/keyspace.hpp"

namespace strandkv::store {

/// Redis tells a number that does not fit 32 bits from one that only names no database, so there are two steps.
inline std::int64_t read_database_number(arg_reader& args, std::string_view error = {}) {
  return args.integer_in(std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max(), error);
}

inline std::size_t to_database_index(arg_reader& args, std::int64_t number, const keyspace& keys) {
  if (number >= 0 && std::cmp_less(number, keys.databases().size())) return static_cast<std::size_t>(number);
  args.fail(errors::no_such_database);
  return 0;
}

}  // namespace strandkv::store
