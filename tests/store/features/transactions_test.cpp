#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

BOOST_FIXTURE_TEST_SUITE(transactions, server_fixture)

BOOST_AUTO_TEST_CASE(queued_commands_run_together_and_are_logged_together) {
  server.effects();
  BOOST_TEST(client("MULTI\nSET a x\nINCR a\nSET b y") == "+OK +QUEUED +QUEUED +QUEUED");
  BOOST_TEST(server.effects().empty());
  BOOST_TEST(client("EXEC") == "[+OK -ERR value is not an integer or out of range +OK]");
  BOOST_TEST(server.effects() == "['MULTI'] ['SET' 'a' 'x'] ['SET' 'b' 'y'] ['EXEC']");
}

BOOST_AUTO_TEST_CASE(a_refused_command_aborts_the_transaction) {
  client("MULTI\nSET a x\nGET");
  BOOST_TEST(client("EXEC\nEXISTS a") == "-EXECABORT Transaction discarded because of previous errors. :0");
  BOOST_TEST(client("EXEC") == "-ERR EXEC without MULTI");
}

BOOST_AUTO_TEST_CASE(every_way_to_change_a_watched_key_is_a_conflict) {
  test_client other{server};
  for (const char* const change :
       {"SET k 2", "DEL k", "EXPIRE k 5", "RENAME k j", "FLUSHALL", "SWAPDB 0 1", "MOVE k 3"}) {
    client("FLUSHALL\nSET k 1\nWATCH k\nMULTI\nPING");
    other(change);
    BOOST_TEST(client("EXEC") == "nil", change);
  }
}

BOOST_AUTO_TEST_CASE(what_leaves_a_watched_key_alone_is_no_conflict) {
  test_client other{server};
  client("WATCH k\nMULTI\nPING");
  other("SET j 1\nDEL k\nFLUSHALL\nSWAPDB 0 1\nSELECT 1\nSET k 1");
  BOOST_TEST(client("EXEC") == "[+PONG]");
}

BOOST_AUTO_TEST_CASE(expiry_is_a_conflict_only_if_it_comes_after_the_watch) {
  client("SET k v PX 10\nWATCH k");
  server.clock->advance(11ms);
  BOOST_TEST(client("MULTI\nEXEC") == "+OK nil");
  client("WATCH k");
  server.advance(1ms);
  BOOST_TEST(client("MULTI\nEXEC") == "+OK []");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
