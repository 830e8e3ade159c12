#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

struct geo_fixture : server_fixture {
  geo_fixture() { client("GEOADD sicily 13.361389 38.115556 Palermo 15.087269 37.502669 Catania"); }
};

BOOST_FIXTURE_TEST_SUITE(geo_commands, geo_fixture)

BOOST_AUTO_TEST_CASE(places_have_the_scores_and_coordinates_of_redis) {
  BOOST_TEST(client("ZMSCORE sicily Palermo Catania") == "['3479099956230698' '3479447370796909']");
  BOOST_TEST(client("GEOPOS sicily Palermo missing") == "[['13.361389338970184' '38.1155563954963'] nil]");
  BOOST_TEST(client("GEOHASH sicily Palermo Catania") == "['sqc8b49rny0' 'sqdtr74hyu0']");
  BOOST_TEST(client("GEODIST sicily Palermo Catania") == "'166274.1516'");
  BOOST_TEST(client("GEODIST sicily Palermo Catania mi") == "'103.3182'");
  BOOST_TEST(client("GEODIST sicily Palermo missing") == "nil");
}

BOOST_AUTO_TEST_CASE(the_map_includes_its_edges_and_no_more) {
  BOOST_TEST(client("GEOADD edges 180 85.05112878 top -180 -85.05112878 bottom") == ":2");
  BOOST_TEST(client("GEOPOS edges top bottom") ==
             "[['180' '85.05112878'] ['-179.99999731779099' '-85.05112751263943']]");
  BOOST_TEST(client("GEOADD edges 1 1 inside 0 85.06 outside") ==
             "-ERR invalid longitude,latitude pair 0.000000,85.060000");
  BOOST_TEST(client("ZCARD edges") == ":2");
}

BOOST_AUTO_TEST_CASE(any_score_reads_as_a_place) {
  BOOST_TEST(client("ZADD odd inf high -inf low -5 negative") == ":3");
  BOOST_TEST(client("GEOPOS odd high low negative") ==
             "[['-179.99999731779099' '-85.05112751263943'] ['180' '-85.05112751263943'] ['180' '85.05112878']]");
}

BOOST_AUTO_TEST_CASE(searches_sort_limit_and_describe) {
  BOOST_TEST(client("GEORADIUS sicily 15 37 200 km WITHDIST WITHHASH") ==
             "[['Palermo' '190.4424' :3479099956230698] ['Catania' '56.4413' :3479447370796909]]");
  BOOST_TEST(client("GEORADIUS sicily 15 37 200 km COUNT 1") == "['Catania']");
  BOOST_TEST(client("GEORADIUS_RO sicily 15 37 200 km COUNT 1 ANY") == "['Palermo']");
  BOOST_TEST(client("GEORADIUSBYMEMBER sicily Palermo 170 km DESC") == "['Catania' 'Palermo']");
  BOOST_TEST(client("GEOSEARCH sicily FROMLONLAT 15 37 BYBOX 200 400 km WITHCOORD") ==
             "[['Catania' ['15.087267458438873' '37.50266842333162']]]");
  BOOST_TEST(client("GEOSEARCH missing FROMMEMBER Palermo BYRADIUS 1 m") == "[]");
}

BOOST_AUTO_TEST_CASE(searches_store_scores_or_distances) {
  BOOST_TEST(client("GEOSEARCHSTORE near sicily FROMMEMBER Palermo BYRADIUS 1 km STOREDIST") == ":1");
  BOOST_TEST(client("ZSCORE near Palermo") == "'0'");
  BOOST_TEST(client("GEORADIUS sicily 15 37 100 km STORE near") == ":1");
  BOOST_TEST(client("ZRANGE near 0 -1 WITHSCORES") == "['Catania' '3479447370796909']");
  BOOST_TEST(client("GEORADIUS missing 15 37 100 km STORE near") == ":0");
  BOOST_TEST(client("EXISTS near") == ":0");
}

BOOST_AUTO_TEST_CASE(bad_searches_get_the_errors_of_redis) {
  BOOST_TEST(client("GEORADIUS sicily 15 37 -1 km") == "-ERR radius cannot be negative");
  BOOST_TEST(client("GEORADIUS sicily 15 37 1 yards") == "-ERR unsupported unit provided. please use M, KM, FT, MI");
  BOOST_TEST(client("GEORADIUS sicily 15 37 1 km ANY") == "-ERR the ANY argument requires COUNT argument");
  BOOST_TEST(client("GEORADIUS_RO sicily 15 37 1 km STORE near") == "-ERR syntax error");
  BOOST_TEST(client("GEORADIUSBYMEMBER sicily Rome 1 km") == "-ERR could not decode requested zset member");
  BOOST_TEST(client("GEOSEARCH sicily FROMLONLAT 15 37 ASC WITHDIST") ==
             "-ERR exactly one of BYRADIUS and BYBOX can be specified for GEOSEARCH");
}

BOOST_AUTO_TEST_CASE(every_named_destination_counts_as_a_key) {
  BOOST_TEST(client("COMMAND GETKEYS GEORADIUS sicily 1 1 1 km STORE a STORE b") == "['sicily' 'a' 'b']");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
