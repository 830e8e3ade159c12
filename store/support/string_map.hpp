#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "store/support/hash_bytes.hpp"
#include "store/support/random.hpp"

namespace strandkv::store {

/// Seeded, so that clients cannot choose names that collide.
struct seeded_hash {
  using is_transparent = std::true_type;
  using is_avalanching = std::true_type;

  std::size_t operator()(std::string_view text) const { return hash_bytes(text, seed); }

  std::uint64_t seed = fresh_seed();
};

/// Containers for names that clients choose. They can be searched with a string_view.
template <class Value>
using string_map = boost::unordered_flat_map<std::string, Value, seeded_hash, std::equal_to<>>;
using string_set = boost::unordered_flat_set<std::string, seeded_hash, std::equal_to<>>;

}  // namespace strandkv::store
