#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/support/clock.hpp"

namespace strandkv::store {

enum class value_type : std::uint8_t { string, list, set, sorted_set, hash, stream };

/// As TYPE says it.
constexpr std::string_view name_of(value_type type) {
  constexpr std::array<std::string_view, 6> names{"string", "list", "set", "zset", "hash", "stream"};
  return names[std::to_underlying(type)];
}

/// What the keyspace needs of any value but a string. A subclass is default-constructible and has a
/// `static constexpr value_type kind`. It shares nothing with other values, so any thread may destroy it.
class collection {
 public:
  virtual ~collection() = default;

  virtual value_type type() const = 0;
  /// The name of the nearest of Redis's encodings.
  virtual std::string_view encoding() const = 0;
  virtual std::size_t size() const = 0;
  /// All its memory, the object included, by `allocated_size`. Asked twice per write, so it takes constant time.
  virtual std::size_t heap_bytes() const = 0;
  virtual std::unique_ptr<collection> clone() const = 0;

  /// Frees some dozens of its blocks at most, and returns whether so many may be left that it should be called again.
  /// The collection is then fit only for more of this, and to be destroyed.
  virtual bool dismantle_some() = 0;

  /// Starts to load what a command that names `element` (empty if it names none) will read. It is called with `step`
  /// 0, 1, 2... for as long as it returns true; each step may read what the one before asked for.
  virtual bool prefetch(unsigned /*step*/, std::string_view /*element*/) const { return false; }

  /// For a hash: no field expires before this. It may be too early, but never too late.
  virtual unix_ms earliest_deadline() const { return never; }
  /// For a hash: removes a bounded number of the fields whose deadline is before `now`, and returns their names.
  /// Repeated calls bring `earliest_deadline` to `now` or later.
  virtual std::vector<std::string> remove_expired(unix_ms /*now*/) { return {}; }
};

}  // namespace strandkv::store
