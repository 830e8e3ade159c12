#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "store/dispatch/arg_reader.hpp"
#include "store/types/geo/geo_search.hpp"

namespace strandkv::store {

/// How a command says where to search: GEORADIUS and GEORADIUSBYMEMBER by position, GEOSEARCH by options.
enum class geo_syntax : std::uint8_t { around_point, around_member, options };

struct geo_request {
  geo_area area;
  /// The metres in the unit of the distances that are given back.
  double unit = 1;
  std::optional<rank_order> order;
  std::optional<std::size_t> count;
  /// Any `count` places will do, not only the nearest.
  bool any = false;
  bool with_distance = false;
  bool with_score = false;
  bool with_point = false;
  std::optional<std::string_view> destination;
  bool stores_distance = false;
};

/// Reads the words after the source key. `places` is null if that is missing. `may_store` allows the options for
/// storing; GEOSEARCHSTORE's destination, which comes before the source, is left for the caller to fill in.
geo_request read_geo_request(arg_reader& args, const sorted_set* places, geo_syntax syntax, bool may_store);

}  // namespace strandkv::store
