#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

struct two_waiters : server_fixture {
  test_client first{server};
  test_client second{server};
};

BOOST_FIXTURE_TEST_SUITE(blocking, two_waiters)

BOOST_AUTO_TEST_CASE(waiters_are_served_in_the_order_of_their_coming) {
  BOOST_TEST(first("BLPOP other q q 0\nPING").empty());
  second("BLPOP q 0");
  BOOST_TEST(client("RPUSH q a") == ":1");
  BOOST_TEST(first.read() == "['q' 'a'] +PONG");
  BOOST_TEST(second.read().empty());
  client("RPUSH q b c");
  BOOST_TEST(second.read() == "['q' 'b']");
}

BOOST_AUTO_TEST_CASE(a_fractional_timeout_is_never_early) {
  first("BLPOP q 0.25");
  server.advance(250ms);
  BOOST_TEST(first.read().empty());
  server.advance(1ms);
  BOOST_TEST(first.read() == "nil");
}

BOOST_AUTO_TEST_CASE(a_client_that_left_takes_no_element) {
  first("BLPOP q 0");
  second("BLPOP q 0");
  first.disconnect();
  client(fmt::format("CLIENT KILL ID {}\nRPUSH q a", second.id));
  BOOST_TEST(client("LLEN q") == ":1");
}

BOOST_AUTO_TEST_CASE(a_waiter_sees_only_the_end_of_a_transaction) {
  first("BLPOP q 0");
  client("MULTI\nRPUSH q a\nDEL q\nSET q text\nEXEC");
  BOOST_TEST(first.read().empty());
  client("SELECT 1\nRPUSH q b\nSWAPDB 0 1");
  BOOST_TEST(first.read() == "['q' 'b']");
}

BOOST_AUTO_TEST_CASE(serving_one_waiter_can_serve_the_next) {
  first("BLMOVE a b LEFT LEFT 0");
  second("BLPOP b 0");
  client("RPUSH a x");
  BOOST_TEST(second.read() == "['b' 'x']");
}

BOOST_AUTO_TEST_CASE(another_client_can_end_the_wait) {
  first("BLPOP q 0");
  second("BLPOP q 0");
  BOOST_TEST(client(fmt::format("CLIENT UNBLOCK {}\nCLIENT UNBLOCK {} ERROR\nCLIENT UNBLOCK {}", first.id, second.id,
                                first.id)) == ":1 :1 :0");
  BOOST_TEST(first.read() == "nil");
  BOOST_TEST(second.read() == "-UNBLOCKED client unblocked via CLIENT UNBLOCK");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
