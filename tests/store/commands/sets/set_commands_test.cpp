#include <algorithm>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(set_commands, server_fixture)

BOOST_AUTO_TEST_CASE(only_changes_are_counted_and_logged) {
  BOOST_TEST(client("SADD s 3 1 3 2") == ":3");
  server.effects();
  BOOST_TEST(client("SADD s 1") == ":0");
  BOOST_TEST(client("SREM s 01 x") == ":0");
  BOOST_TEST(client("SPOP s 0") == "[]");
  BOOST_TEST(client("SMOVE s s 1") == ":1");
  BOOST_TEST(client("SMOVE s t 9") == ":0");
  BOOST_TEST(client("SDIFFSTORE t s s") == ":0");
  BOOST_TEST(server.effects() == "");
  BOOST_TEST(client("SMEMBERS s") == "['1' '2' '3']");
  BOOST_TEST(client("SMISMEMBER s 1 01") == "[:1 :0]");
}

BOOST_AUTO_TEST_CASE(smove_checks_the_destination_before_it_removes) {
  client("SADD s a");
  client("SET text x");
  BOOST_TEST(client("SMOVE missing text a") == ":0");
  BOOST_TEST(client("SMOVE s text a").starts_with("-WRONGTYPE"));
  BOOST_TEST(client("SMOVE s t a") == ":1");
  BOOST_TEST(client("EXISTS s") == ":0");
  BOOST_TEST(client("SMEMBERS t") == "['a']");
}

BOOST_AUTO_TEST_CASE(spop_is_logged_as_what_it_took) {
  client("SADD s a b c");
  server.effects();
  const std::string taken = client("SPOP s");
  BOOST_TEST(server.effects() == "['SREM' 's' " + taken + "]");
  client("SPOP s 2");
  BOOST_TEST(server.effects() == "['DEL' 's']");
  BOOST_TEST(client("SPOP s") == "nil");
}

BOOST_AUTO_TEST_CASE(a_long_spop_is_logged_in_parts) {
  std::vector<std::string> words{"SADD", "s"};
  for (int index = 0; index < 2000; ++index) words.push_back(std::to_string(index));
  client.call(words);
  server.effects();
  client("SPOP s 1500");
  const std::string logged = server.effects();
  BOOST_TEST(logged.starts_with("['MULTI'] ['SREM' 's' "));
  BOOST_TEST(std::ranges::count(logged, '\'') == 2 * (1500 + 6));
  BOOST_TEST(client("SCARD s") == ":500");
}

BOOST_AUTO_TEST_CASE(algebra_reads_missing_keys_as_empty_but_checks_every_type) {
  client("SADD a 1 2 3");
  client("SADD b 2 3 4");
  client("SET text x");
  BOOST_TEST(client("SINTER a b") == "['2' '3']");
  BOOST_TEST(client("SUNION a missing b") == "['1' '2' '3' '4']");
  BOOST_TEST(client("SDIFF a missing b") == "['1']");
  BOOST_TEST(client("SINTERCARD 2 a b LIMIT 1") == ":1");
  BOOST_TEST(client("SINTERCARD 2 a b LIMIT 0") == ":2");
  BOOST_TEST(client("SINTER missing text").starts_with("-WRONGTYPE"));
}

BOOST_AUTO_TEST_CASE(a_stored_result_replaces_the_destination_and_its_deadline) {
  client("SADD a 1 2 3");
  client("SADD b 2");
  client("EXPIRE a 100");
  BOOST_TEST(client("SDIFFSTORE a a b") == ":2");
  BOOST_TEST(client("TTL a") == ":-1");
  BOOST_TEST(client("SINTERSTORE a a b") == ":0");
  BOOST_TEST(client("EXISTS a") == ":0");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
