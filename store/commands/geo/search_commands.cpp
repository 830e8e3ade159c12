// The commands that find the places within an area.

#include <algorithm>
#include <utility>
#include <vector>

#include "store/commands/geo/geo_commands.hpp"
#include "store/commands/geo/search_request.hpp"
#include "store/commands/sorted_sets/sorted_set_commands.hpp"

namespace strandkv::store {
namespace {

std::vector<geo_match> matches_of(const geo_request& request, const sorted_set& places) {
  const std::size_t count = request.count.value_or(places.size());
  std::vector<geo_match> matches = places_in(places, request.area, request.any ? count : places.size());
  if (!request.order) return matches;

  const auto goes_first = [ascending = request.order == rank_order::ascending](const geo_match& left,
                                                                               const geo_match& right) {
    return left.metres != right.metres ? (left.metres < right.metres) == ascending
                                       : comes_before(left.item, right.item);
  };
  if (count < matches.size()) {
    std::ranges::nth_element(matches, matches.begin() + static_cast<std::ptrdiff_t>(count), goes_first);
    matches.resize(count);
  }
  std::ranges::sort(matches, goes_first);
  return matches;
}

void reply_with_matches(reply_writer& reply, const geo_request& request, const std::vector<geo_match>& matches) {
  const int details = int{request.with_distance} + int{request.with_score} + int{request.with_point};
  reply.array(matches.size());
  for (const auto& [item, metres] : matches) {
    if (details > 0) reply.array(static_cast<std::size_t>(details) + 1);
    reply.bulk(item.member);
    if (request.with_distance) reply_with_distance(reply, metres / request.unit);
    if (request.with_score) reply.integer(static_cast<std::int64_t>(item.score));
    if (request.with_point) reply_with_point(reply, place_of_score(item.score));
  }
}

void run_geo_search(command_context& context, arg_reader& args, reply_writer& reply, geo_syntax syntax) {
  const bool may_store = context.target().is(flag::write);
  const bool destination_leads = may_store && syntax == geo_syntax::options;
  const std::string_view leading_destination = destination_leads ? args.next() : std::string_view{};
  const auto places = context.db().read<sorted_set>(args.next());
  if (places.wrong_type()) return reply.error(errors::wrong_type);
  geo_request request = read_geo_request(args, places.get(), syntax, may_store);
  if (args.failed()) return reply.error(args.error());
  if (destination_leads) request.destination = leading_destination;

  const std::vector<geo_match> matches = places ? matches_of(request, *places) : std::vector<geo_match>{};
  if (!request.destination) return reply_with_matches(reply, request, matches);
  auto result = std::make_unique<sorted_set>();
  for (const auto& [item, metres] : matches) {
    result->assign(item.member, request.stores_distance ? metres / request.unit : item.score);
  }
  store_sorted_set(context, reply, *request.destination, std::move(result),
                   destination_leads ? "geosearchstore" : "georadiusstore");
}

template <geo_syntax Syntax>
void geosearch(command_context& context, arg_reader& args, reply_writer& reply) {
  run_geo_search(context, args, reply, Syntax);
}
constexpr command_declaration geosearch_command{
    geosearch<geo_syntax::options>,
    {.name = "geosearch",
     .syntax = "key <FROMMEMBER member | FROMLONLAT longitude latitude> <BYRADIUS radius <M | KM | FT | MI> | BYBOX "
               "width height <M | KM | FT | MI>> [ASC | DESC] [COUNT count [ANY]] [WITHCOORD] [WITHDIST] [WITHHASH]",
     .summary = "Lists the places within a circle or a box.",
     .since = "6.2.0",
     .group = command_group::geo,
     .arity = -7,
     .flags = flag::readonly,
     .keys = {key_at(1, key_use::read)}}};
constexpr command_declaration geosearchstore_command{
    geosearch<geo_syntax::options>,
    {.name = "geosearchstore",
     .syntax = "destination source <FROMMEMBER member | FROMLONLAT longitude latitude> <BYRADIUS radius <M | KM | FT | "
               "MI> | BYBOX width height <M | KM | FT | MI>> [ASC | DESC] [COUNT count [ANY]] [STOREDIST]",
     .summary = "Stores the places within a circle or a box at another key.",
     .since = "6.2.0",
     .group = command_group::geo,
     .arity = -8,
     .flags = flag::write | flag::denyoom,
     .keys = {key_at(1, key_use::overwrite), key_at(2, key_use::read)}}};

/// An option may be repeated, and the last destination is the one that is written, so ACL must see them all.
template <std::size_t FirstOption>
std::vector<found_key> georadius_keys(arguments words) {
  std::vector<found_key> found{{1, key_use::read}};
  for (std::size_t index = FirstOption; index + 1 < words.size(); ++index) {
    if (equals_ignoring_case(words[index], "STORE") || equals_ignoring_case(words[index], "STOREDIST")) {
      found.push_back({++index, key_use::overwrite});
    }
  }
  return found;
}
constexpr command_declaration georadius_command{
    geosearch<geo_syntax::around_point>,
    {.name = "georadius",
     .syntax = "key longitude latitude radius <M | KM | FT | MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count [ANY]] "
               "[ASC | DESC] [STORE key | STOREDIST key]",
     .summary = "Lists or stores the places within a distance of a point.",
     .since = "3.2.0",
     .group = command_group::geo,
     .arity = -6,
     .flags = flag::write | flag::denyoom,
     .keys = {key_at(1, key_use::read), keys_after("STORE", 6, key_use::overwrite),
              keys_after("STOREDIST", 6, key_use::overwrite)},
     .find_keys = georadius_keys<6>}};
constexpr command_declaration georadius_ro_command{
    geosearch<geo_syntax::around_point>,
    {.name = "georadius_ro",
     .syntax = "key longitude latitude radius <M | KM | FT | MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count [ANY]] "
               "[ASC | DESC]",
     .summary = "Lists the places within a distance of a point.",
     .since = "3.2.10",
     .group = command_group::geo,
     .arity = -6,
     .flags = flag::readonly,
     .keys = {key_at(1, key_use::read)}}};
constexpr command_declaration georadiusbymember_command{
    geosearch<geo_syntax::around_member>,
    {.name = "georadiusbymember",
     .syntax = "key member radius <M | KM | FT | MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count [ANY]] [ASC | "
               "DESC] [STORE key | STOREDIST key]",
     .summary = "Lists or stores the places within a distance of another.",
     .since = "3.2.0",
     .group = command_group::geo,
     .arity = -5,
     .flags = flag::write | flag::denyoom,
     .keys = {key_at(1, key_use::read), keys_after("STORE", 5, key_use::overwrite),
              keys_after("STOREDIST", 5, key_use::overwrite)},
     .find_keys = georadius_keys<5>}};
constexpr command_declaration georadiusbymember_ro_command{
    geosearch<geo_syntax::around_member>,
    {.name = "georadiusbymember_ro",
     .syntax =
         "key member radius <M | KM | FT | MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count [ANY]] [ASC | DESC]",
     .summary = "Lists the places within a distance of another.",
     .since = "3.2.10",
     .group = command_group::geo,
     .arity = -5,
     .flags = flag::readonly,
     .keys = {key_at(1, key_use::read)}}};

}  // namespace

void add_geo_search_commands(command_table& table) {
  table.add(geosearch_command, geosearchstore_command, georadius_command, georadius_ro_command,
            georadiusbymember_command, georadiusbymember_ro_command);
}

}  // namespace strandkv::store
