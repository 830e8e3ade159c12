#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(list_commands, server_fixture)

BOOST_AUTO_TEST_CASE(pushes_and_pops_work_at_both_ends) {
  BOOST_TEST(client("LPUSHX l a") == ":0");
  BOOST_TEST(client("LPUSH l b a") == ":2");
  BOOST_TEST(client("RPUSHX l c d e") == ":5");
  BOOST_TEST(client("LPOP l") == "'a'");
  BOOST_TEST(client("RPOP l 2") == "['e' 'd']");
  BOOST_TEST(client("RPOP l 0") == "[]");
  BOOST_TEST(client("LPOP l 9223372036854775807") == "['b' 'c']");
  BOOST_TEST(client("EXISTS l") == ":0");
}

BOOST_AUTO_TEST_CASE(a_missing_list_gives_the_null_of_the_reply_that_was_asked_for) {
  client.send("LPOP l\r\nLPOP l 1\r\nLMPOP 1 l LEFT\r\nLMOVE l m LEFT LEFT\r\n");
  BOOST_TEST(client.read_bytes() == "$-1\r\n*-1\r\n*-1\r\n$-1\r\n");
  client.send("MULTI\r\nBLPOP l 0\r\nBLMOVE l m LEFT LEFT 0\r\nEXEC\r\n");
  BOOST_TEST(client.read_bytes() == "+OK\r\n+QUEUED\r\n+QUEUED\r\n*2\r\n*-1\r\n$-1\r\n");
}

BOOST_AUTO_TEST_CASE(ranges_are_cut_to_the_list_and_single_indices_are_not) {
  client("RPUSH l a b c d");
  BOOST_TEST(client("LRANGE l -9223372036854775808 9223372036854775807") == "['a' 'b' 'c' 'd']");
  BOOST_TEST(client("LRANGE l -3 2") == "['b' 'c']");
  BOOST_TEST(client("LRANGE l 0 -5") == "[]");
  BOOST_TEST(client("LINDEX l -4") == "'a'");
  BOOST_TEST(client("LINDEX l -5") == "nil");
  BOOST_TEST(client("LSET l 4 x") == "-ERR index out of range");
  BOOST_TEST(client("LSET l -1 x") == "+OK");
  BOOST_TEST(client("LTRIM l 1 100") == "+OK");
  BOOST_TEST(client("LRANGE l 0 -1") == "['b' 'c' 'x']");
  BOOST_TEST(client("LTRIM l 3 100") == "+OK");
  BOOST_TEST(client("EXISTS l") == ":0");
}

BOOST_AUTO_TEST_CASE(searches_count_matches_from_either_end) {
  client("RPUSH l a b a c a");
  BOOST_TEST(client("LPOS l a RANK -1") == ":4");
  BOOST_TEST(client("LPOS l a RANK 2 COUNT 0") == "[:2 :4]");
  BOOST_TEST(client("LPOS l a COUNT 0 MAXLEN 3") == "[:0 :2]");
  BOOST_TEST(client("LPOS l a RANK 4") == "nil");
  BOOST_TEST(client("LREM l -2 a") == ":2");
  BOOST_TEST(client("LINSERT l AFTER b x") == ":4");
  BOOST_TEST(client("LINSERT l BEFORE nothing x") == ":-1");
  BOOST_TEST(client("LRANGE l 0 -1") == "['a' 'b' 'x' 'c']");
}

BOOST_AUTO_TEST_CASE(a_move_within_one_list_rotates_it_and_keeps_its_deadline) {
  client("RPUSH l a");
  client("EXPIRE l 100");
  BOOST_TEST(client("RPOPLPUSH l l") == "'a'");
  BOOST_TEST(client("TTL l") == ":100");
  client("RPUSH l b c");
  BOOST_TEST(client("LMOVE l l LEFT RIGHT") == "'a'");
  BOOST_TEST(client("LMOVE l l LEFT LEFT") == "'b'");
  BOOST_TEST(client("LRANGE l 0 -1") == "['b' 'c' 'a']");
}

BOOST_AUTO_TEST_CASE(a_move_to_another_type_loses_nothing) {
  client("RPUSH l a");
  client("SET s text");
  BOOST_TEST(client("LMOVE l s LEFT LEFT").starts_with("-WRONGTYPE"));
  BOOST_TEST(client("LLEN l") == ":1");
}

BOOST_AUTO_TEST_CASE(a_move_counts_as_one_change_but_touches_both_keys) {
  client("RPUSH l a");
  test_client watcher{server};
  watcher("WATCH m");
  const std::uint64_t before = server.parts().keys.state().changes;
  client("RPOPLPUSH l m");
  BOOST_TEST(server.parts().keys.state().changes == before + 1);
  watcher("MULTI");
  BOOST_TEST(watcher("EXEC") == "nil");
}

BOOST_AUTO_TEST_CASE(blocking_pops_are_logged_as_plain_ones) {
  client("RPUSH l a b c d e");
  server.effects();
  BOOST_TEST(client("BLPOP none l 0") == "['l' 'a']");
  BOOST_TEST(client("BRPOPLPUSH l m 0") == "'e'");
  BOOST_TEST(client("BLMOVE l m LEFT RIGHT 0") == "'b'");
  BOOST_TEST(client("BLMPOP 0 2 none l RIGHT COUNT 9") == "['l' ['d' 'c']]");
  BOOST_TEST(server.effects() ==
             "['LPOP' 'l'] ['RPOPLPUSH' 'l' 'm'] ['LMOVE' 'l' 'm' 'LEFT' 'RIGHT'] ['RPOP' 'l' '2']");
}

BOOST_AUTO_TEST_CASE(waiting_clients_are_served_in_order_and_through_moves) {
  test_client first{server};
  test_client second{server};
  test_client downstream{server};
  BOOST_TEST(first("BRPOP jobs 0") == "");
  BOOST_TEST(second("BLMOVE jobs taken RIGHT LEFT 0") == "");
  BOOST_TEST(downstream("BLMPOP 0 1 taken LEFT COUNT 5") == "");
  BOOST_TEST(client("LPUSH jobs a b") == ":2");
  BOOST_TEST(first.read() == "['jobs' 'a']");
  BOOST_TEST(second.read() == "'b'");
  BOOST_TEST(downstream.read() == "['taken' ['b']]");
}

BOOST_AUTO_TEST_CASE(a_wait_ends_at_its_timeout) {
  BOOST_TEST(client("BLPOP l 0.25") == "");
  server.advance(std::chrono::milliseconds{249});
  BOOST_TEST(client.read() == "");
  server.advance(std::chrono::milliseconds{2});
  BOOST_TEST(client.read() == "nil");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
