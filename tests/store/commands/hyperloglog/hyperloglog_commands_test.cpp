#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(hyperloglog_commands, server_fixture)

BOOST_AUTO_TEST_CASE(pfadd_tells_whether_anything_changed) {
  BOOST_TEST(client("PFADD h") == ":1");
  BOOST_TEST(client("PFADD h") == ":0");
  BOOST_TEST(client("PFADD h a b c d") == ":1");
  BOOST_TEST(client("PFADD h a") == ":0");
  BOOST_TEST(client("PFDEBUG DECODE h") == "'Z:7292 v:1,1 Z:1143 v:1,1 Z:4274 v:2,1 Z:3068 v:1,1 Z:603'");
}

BOOST_AUTO_TEST_CASE(pfcount_is_logged_when_it_fills_the_cache) {
  client("PFADD h a b c");
  server.effects();
  BOOST_TEST(client("PFCOUNT h") == ":3");
  BOOST_TEST(client("PFCOUNT h") == ":3");
  BOOST_TEST(server.effects() == "['PFCOUNT' 'h']");
  client("PFADD h d");
  BOOST_TEST(client("PFCOUNT h") == ":4");
}

BOOST_AUTO_TEST_CASE(a_merge_includes_its_destination_and_is_dense_if_a_source_is) {
  client("PFADD x a b");
  client("PFADD y b c");
  BOOST_TEST(client("PFCOUNT x y missing") == ":3");
  BOOST_TEST(client("PFDEBUG TODENSE y") == ":1");
  BOOST_TEST(client("PFMERGE x y missing") == "+OK");
  BOOST_TEST(client("PFDEBUG ENCODING x") == "+dense");
  BOOST_TEST(client("PFCOUNT x") == ":3");
}

BOOST_AUTO_TEST_CASE(the_setting_decides_when_a_sketch_becomes_dense) {
  test_server small{{{"hll-sparse-max-bytes", "21"}}};
  test_client user{small};
  user("PFADD h a");
  BOOST_TEST(user("PFDEBUG ENCODING h") == "+sparse");
  user("PFADD h b");
  BOOST_TEST(user("PFDEBUG ENCODING h") == "+dense");
}

BOOST_AUTO_TEST_CASE(other_strings_and_damaged_sketches_are_refused) {
  client("SET text HYLL");
  BOOST_TEST(client("PFADD text a") == "-WRONGTYPE Key is not a valid HyperLogLog string value.");
  client("PFADD h a");
  client("APPEND h xyz");
  BOOST_TEST(client("PFCOUNT h") == "-INVALIDOBJ Corrupted HLL object detected");
  BOOST_TEST(client("PFMERGE out h") == "-INVALIDOBJ Corrupted HLL object detected");
  BOOST_TEST(client("EXISTS out") == ":0");
}

BOOST_AUTO_TEST_CASE(the_self_test_passes) { BOOST_TEST(client("PFSELFTEST") == "+OK"); }

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
