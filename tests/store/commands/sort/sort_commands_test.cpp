#include <chrono>

#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(sort_commands, server_fixture)

BOOST_AUTO_TEST_CASE(sorts_numbers_or_bytes_within_a_window) {
  client("RPUSH l 10 9 1e0 2 1");
  BOOST_TEST(client("SORT l") == "['1' '1e0' '2' '9' '10']");
  BOOST_TEST(client("SORT_RO l ALPHA DESC LIMIT 1 2") == "['2' '1e0']");
  BOOST_TEST(client("SORT l LIMIT 3 9223372036854775807") == "['9' '10']");
  BOOST_TEST(client("SORT l LIMIT 9223372036854775807 -1") == "[]");
  client("RPUSH l x");
  BOOST_TEST(client("SORT l") == "-ERR One or more scores can't be converted into double");
}

BOOST_AUTO_TEST_CASE(patterns_reach_strings_and_fields) {
  client("SADD s 1 2 3");
  client("MSET w1 5 w2 -5");
  client("HSET h1 name one");
  BOOST_TEST(client("SORT s BY w* GET # GET h*->name") == "['2' nil '3' nil '1' 'one']");
  BOOST_TEST(client("SORT s BY w* GET h*->name STORE out") == ":3");
  BOOST_TEST(client("LRANGE out 0 -1") == "['' '' 'one']");
}

BOOST_AUTO_TEST_CASE(a_pattern_without_a_star_keeps_the_order_of_the_source) {
  client("ZADD z 1 c 2 a 3 b");
  BOOST_TEST(client("SORT z BY nosort DESC LIMIT 1 5") == "['a' 'c']");
  client("SADD s c a b");
  BOOST_TEST(client("SORT s BY nosort STORE s") == ":3");
  BOOST_TEST(client("LRANGE s 0 -1") == "['a' 'b' 'c']");
}

BOOST_AUTO_TEST_CASE(storing_nothing_deletes_the_destination) {
  client("SET out v");
  BOOST_TEST(client("SORT_RO missing STORE out") == "-ERR syntax error");
  BOOST_TEST(client("SORT missing STORE out") == ":0");
  BOOST_TEST(client("EXISTS out") == ":0");
}

BOOST_AUTO_TEST_CASE(a_result_that_a_replay_might_not_reach_is_logged_itself) {
  client("RPUSH l 1");
  client("HSET h1 f old g kept");
  client("HPEXPIRE h1 1 FIELDS 1 f");
  client("SADD s a");
  server.effects();
  client("SORT s BY w* ALPHA STORE out");
  BOOST_TEST(server.effects() == "['MULTI'] ['DEL' 'out'] ['RPUSH' 'out' 'a'] ['EXEC']");
  server.clock->advance(std::chrono::milliseconds{2});
  client("SORT l GET h*->f STORE out");
  BOOST_TEST(server.effects().starts_with("['MULTI'] ['DEL' 'out'] ['RPUSH' 'out' ''] ['EXEC']"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
