#include "store/commands/geo/geo_commands.hpp"

#include <cmath>

#include <boost/container/small_vector.hpp>
#include <fmt/format.h>

#include "store/commands/families.hpp"
#include "store/commands/sorted_sets/sorted_set_commands.hpp"
#include "store/core.hpp"
#include "store/types/geo/geo_search.hpp"

namespace strandkv::store {
namespace {

void geoadd(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  scoring_options options;
  while (args.more()) {
    if (args.accept("NX")) {
      options.only_new = true;
    } else if (args.accept("XX")) {
      options.only_existing = true;
    } else if (args.accept("CH")) {
      options.count_changed = true;
    } else {
      break;
    }
  }
  if (args.remaining() == 0 || args.remaining() % 3 != 0 || (options.only_new && options.only_existing)) {
    args.fail(errors::syntax);
  }
  boost::container::small_vector<scored_member, 8> items;
  while (args.more()) {
    const double score = score_of_place(read_geo_point(args));
    items.push_back({args.next(), score});
  }
  if (args.failed()) return reply.error(args.error());
  add_scored_members(context, reply, name, {items.data(), items.size()}, options);
}
constexpr command_declaration geoadd_command{
    geoadd,
    {.name = "geoadd",
     .syntax = "key [NX | XX] [CH] longitude latitude member [longitude latitude member ...]",
     .summary = "Puts named places in a sorted set, with their positions as scores.",
     .since = "3.2.0",
     .group = command_group::geo,
     .arity = -5,
     .flags = flag::write | flag::denyoom,
     .keys = {key_at(1, key_use::rw | key_use::update)},
     .element = -1}};

void geopos(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto places = context.db().read<sorted_set>(args.next());
  if (places.wrong_type()) return reply.error(errors::wrong_type);
  reply.array(args.remaining());
  for (const std::string_view member : args.rest()) {
    std::optional<double> score = score_in(places, member);
    score ? reply_with_point(reply, place_of_score(*score)) : reply.null_array();
  }
}
constexpr command_declaration geopos_command{geopos,
                                             {.name = "geopos",
                                              .syntax = "key [member [member ...]]",
                                              .summary = "Gives the longitude and latitude of places.",
                                              .since = "3.2.0",
                                              .group = command_group::geo,
                                              .arity = -2,
                                              .flags = flag::readonly,
                                              .keys = {key_at(1, key_use::read)},
                                              .element = 2}};

void geohash(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto places = context.db().read<sorted_set>(args.next());
  if (places.wrong_type()) return reply.error(errors::wrong_type);
  reply.array(args.remaining());
  for (const std::string_view member : args.rest()) {
    std::optional<double> score = score_in(places, member);
    score ? reply.bulk(geohash_text(place_of_score(*score))) : reply.null();
  }
}
constexpr command_declaration geohash_command{geohash,
                                              {.name = "geohash",
                                               .syntax = "key [member [member ...]]",
                                               .summary = "Gives the standard geohashes of places.",
                                               .since = "3.2.0",
                                               .group = command_group::geo,
                                               .arity = -2,
                                               .flags = flag::readonly,
                                               .keys = {key_at(1, key_use::read)},
                                               .element = 2}};

void geodist(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, first, second] = args.take<3>();
  const double unit = args.remaining() == 1 ? read_distance_unit(args) : 1;
  args.expect_end();
  if (args.failed()) return reply.error(args.error());

  const auto places = context.db().read<sorted_set>(name);
  if (places.wrong_type()) return reply.error(errors::wrong_type);
  std::optional<double> from = score_in(places, first);
  std::optional<double> to = score_in(places, second);
  if (!from || !to) return reply.null();
  reply_with_distance(reply, metres_between(place_of_score(*from), place_of_score(*to)) / unit);
}
constexpr command_declaration geodist_command{geodist,
                                              {.name = "geodist",
                                               .syntax = "key member1 member2 [M | KM | FT | MI]",
                                               .summary = "Measures how far apart two places are.",
                                               .since = "3.2.0",
                                               .group = command_group::geo,
                                               .arity = -4,
                                               .flags = flag::readonly,
                                               .keys = {key_at(1, key_use::read)},
                                               .element = 2}};

}  // namespace

geo_point read_geo_point(arg_reader& args) {
  const geo_point point{.longitude = args.real(), .latitude = args.real()};
  if (is_on_map(point)) return point;
  args.fail(fmt::format("ERR invalid longitude,latitude pair {:f},{:f}", point.longitude, point.latitude));
  return {};
}

double read_distance_unit(arg_reader& args) {
  if (args.accept("KM")) return 1000;
  if (args.accept("FT")) return 0.3048;
  if (args.accept("MI")) return 1609.34;
  if (!args.accept("M")) args.fail("ERR unsupported unit provided. please use M, KM, FT, MI");
  return 1;
}

void reply_with_point(reply_writer& reply, geo_point point) {
  reply.array(2);
  reply.real(point.longitude);
  reply.real(point.latitude);
}

void reply_with_distance(reply_writer& reply, double distance) {
  constexpr long long scale = 10'000;
  const long long scaled = std::llrint(distance * scale);
  std::array<char, 32> text{};
  char* const point = proto::write_integer(text.data(), scaled / scale);
  // The extra digit keeps the fraction's leading zeros, and gives its place to the point.
  const char* const end = proto::write_integer(point, scale + scaled % scale);
  *point = '.';
  reply.bulk(std::string_view{text.data(), end});
}

void add_geo_commands(core& parts) {
  parts.commands.add(geoadd_command, geopos_command, geohash_command, geodist_command);
  add_geo_search_commands(parts.commands);
}

}  // namespace strandkv::store
