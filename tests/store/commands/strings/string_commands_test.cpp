#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(string_commands, server_fixture)

BOOST_AUTO_TEST_CASE(get_returns_what_set_stored) {
  server.effects();
  BOOST_TEST(client("GET name") == "nil");
  BOOST_TEST(client("SET name alice") == "+OK");
  BOOST_TEST(client("GET name") == "'alice'");
  BOOST_TEST(server.effects() == "['SET' 'name' 'alice']");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
