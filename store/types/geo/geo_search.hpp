#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "store/types/geo/geohash.hpp"
#include "store/types/sorted_set/sorted_set.hpp"

namespace strandkv::store {

/// Along a great circle of a spherical Earth.
double metres_between(geo_point from, geo_point to);

/// A circle or a box.
struct geo_area {
  geo_point centre{};
  bool is_box = false;
  /// Metres from the centre to the edge. In a circle both are the radius.
  double half_width = 0;
  double half_height = 0;

  /// The distance from the centre, if the point is inside.
  std::optional<double> metres_to(geo_point point) const;
};

struct geo_match {
  scored_member item;
  double metres;
};

/// The places in `area`, up to `limit`. They come in Redis's order, which shows in replies that are not sorted.
std::vector<geo_match> places_in(const sorted_set& places, const geo_area& area, std::size_t limit);

}  // namespace strandkv::store
