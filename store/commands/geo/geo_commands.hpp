#pragma once

// What the files of this family share.

#include "store/dispatch/handler.hpp"
#include "store/types/geo/geohash.hpp"

namespace strandkv::store {

void add_geo_search_commands(command_table& table);

/// Reads `longitude latitude`.
geo_point read_geo_point(arg_reader& args);
/// Reads the name of a unit, as its length in metres.
double read_distance_unit(arg_reader& args);

void reply_with_point(reply_writer& reply, geo_point point);
/// A string with four decimals, in both protocols.
void reply_with_distance(reply_writer& reply, double distance);

}  // namespace strandkv::store
