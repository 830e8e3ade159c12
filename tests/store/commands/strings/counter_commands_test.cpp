#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(counter_commands, server_fixture)

BOOST_AUTO_TEST_CASE(a_counter_refuses_to_wrap_around) {
  BOOST_TEST(client("INCRBY n 9223372036854775807") == ":9223372036854775807");
  BOOST_TEST(client("INCR n") == "-ERR increment or decrement would overflow");
  BOOST_TEST(client("DECRBY n -9223372036854775808") == "-ERR decrement would overflow");
  BOOST_TEST(client("DECR n") == ":9223372036854775806");
  client("SET n 007");
  BOOST_TEST(client("INCR n") == "-ERR value is not an integer or out of range");
}

BOOST_AUTO_TEST_CASE(incrbyfloat_keeps_the_deadline_also_in_the_log) {
  client("SET n 10.5 EX 100");
  server.effects();
  BOOST_TEST(client("INCRBYFLOAT n 0.1") == "'10.6'");
  BOOST_TEST(client("INCRBYFLOAT n inf") == "-ERR increment would produce NaN or Infinity");
  BOOST_TEST(server.effects() == "['SET' 'n' '10.6' 'KEEPTTL']");
  BOOST_TEST(client("TTL n") == ":100");
}

BOOST_AUTO_TEST_CASE(increx_stays_put_or_saturates_at_a_bound) {
  BOOST_TEST(client("INCREX n UBOUND 0") == "[:0 :0]");
  BOOST_TEST(client("EXISTS n") == ":0");
  BOOST_TEST(client("INCREX n BYINT 7") == "[:7 :7]");
  BOOST_TEST(client("INCREX n UBOUND 5 SATURATE") == "[:5 :-2]");
  BOOST_TEST(client("INCREX n BYINT 9223372036854775807 SATURATE") == "[:9223372036854775807 :9223372036854775802]");
  BOOST_TEST(client("INCREX n SATURATE UBOUND -9223372036854775808") == "-ERR applied increment would overflow");
  BOOST_TEST(client("INCREX f BYFLOAT 100 UBOUND 20.5 SATURATE") == "['20.5' '20.5']");
  BOOST_TEST(client("INCREX f LBOUND 2 UBOUND 1") == "-ERR LBOUND can't be greater than UBOUND");
}

BOOST_AUTO_TEST_CASE(increx_with_enx_sets_only_a_first_deadline) {
  server.effects();
  client("INCREX n EX 10 ENX");
  client("INCREX n EX 20 ENX");
  BOOST_TEST(client("TTL n") == ":10");
  client("INCREX n PERSIST");
  BOOST_TEST(server.effects() == "['SET' 'n' '1' 'PXAT' '1893456010000'] ['SET' 'n' '2' 'KEEPTTL'] ['SET' 'n' '3']");
  BOOST_TEST(client("INCREX n ENX") == "-ERR ENX flag requires an expiration");
  BOOST_TEST(client("INCREX n ENX PERSIST") == "-ERR syntax error");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
