#include <boost/test/unit_test.hpp>

#include "tests/store/commands/streams/stream_fixture.hpp"

namespace strandkv::test {

/// Of the entries 1 to 4, alice has had 1 and 2 for a second.
struct group_fixture : stream_fixture {
  group_fixture() {
    add_entries(4);
    client("XGROUP CREATE s g 0");
    client("XREADGROUP GROUP g alice COUNT 2 STREAMS s >");
    pass(1000);
  }

  std::string pending() { return client("XPENDING s g - + 10"); }
};

BOOST_FIXTURE_TEST_SUITE(stream_group_commands, group_fixture)

BOOST_AUTO_TEST_CASE(each_entry_goes_to_one_consumer_until_it_is_acknowledged) {
  BOOST_TEST(client("XREADGROUP GROUP g bob COUNT 1 STREAMS s >") == "[['s' [['3-0' ['f' 'v']]]]]");
  BOOST_TEST(client("XREADGROUP GROUP g bob NOACK STREAMS s >") == "[['s' [['4-0' ['f' 'v']]]]]");
  BOOST_TEST(client("XPENDING s g") == "[:3 '1-0' '3-0' [['alice' '2'] ['bob' '1']]]");
  BOOST_TEST(client("XPENDING s g IDLE 1000 (1 + 10") == "[['2-0' 'alice' :1000 :1]]");
  BOOST_TEST(client("XACK s g 1 1 4") == ":1");
  BOOST_TEST(client("XGROUP DELCONSUMER s g bob") == ":1");
  BOOST_TEST(client("XINFO CONSUMERS s g") == "[['name' 'alice' 'pending' :1 'idle' :1000 'inactive' :1000]]");
}

BOOST_AUTO_TEST_CASE(history_counts_as_a_delivery_and_shows_deleted_entries) {
  client("XDEL s 1");
  BOOST_TEST(client("XREADGROUP GROUP g alice STREAMS s 0") == "[['s' [['1-0' nil] ['2-0' ['f' 'v']]]]]");
  BOOST_TEST(pending() == "[['1-0' 'alice' :1000 :1] ['2-0' 'alice' :0 :2]]");
}

BOOST_AUTO_TEST_CASE(only_idle_entries_are_claimed_and_deleted_ones_are_dropped) {
  BOOST_TEST(client("XCLAIM s g bob 1001 1") == "[]");
  BOOST_TEST(client("XCLAIM s g bob 1000 1 3 IDLE 5") == "[['1-0' ['f' 'v']]]");
  BOOST_TEST(client("XCLAIM s g bob 0 3 FORCE JUSTID RETRYCOUNT 7") == "['3-0']");
  client("XDEL s 2");
  BOOST_TEST(client("XAUTOCLAIM s g carol 5 - COUNT 2 JUSTID") == "['3-0' ['1-0'] ['2-0']]");
  BOOST_TEST(pending() == "[['1-0' 'carol' :0 :2] ['3-0' 'bob' :0 :7]]");
}

BOOST_AUTO_TEST_CASE(released_entries_are_claimed_first_in_the_order_of_their_release) {
  BOOST_TEST(client("XNACK s g FATAL IDS 2 4 9 FORCE") == ":1");
  BOOST_TEST(client("XNACK s g SILENT IDS 1 2") == ":1");
  BOOST_TEST(pending() == "[['1-0' 'alice' :1000 :1] ['2-0' '' :-1 :0] ['4-0' '' :-1 :9223372036854775807]]");
  BOOST_TEST(client("XREADGROUP GROUP g bob CLAIM 1000 COUNT 4 STREAMS s >") ==
             "[['s' [['4-0' ['f' 'v'] :1893456001000 :9223372036854775807] ['2-0' ['f' 'v'] :1893456001000 :0] "
             "['1-0' ['f' 'v'] :1000 :1] ['3-0' ['f' 'v'] :0 :0]]]]");
}

BOOST_AUTO_TEST_CASE(a_waiting_claimer_wakes_when_an_entry_becomes_idle_or_is_released) {
  client("XGROUP SETID s g $");
  test_client bob{server};
  BOOST_TEST(bob("XREADGROUP GROUP g bob CLAIM 1500 COUNT 1 BLOCK 0 STREAMS s >") == "");
  pass(499);
  BOOST_TEST(bob.read() == "");
  pass(2);
  BOOST_TEST(bob.read() == "[['s' [['1-0' ['f' 'v'] :1501 :1]]]]");
  BOOST_TEST(bob("XREADGROUP GROUP g bob CLAIM 60000 BLOCK 0 STREAMS s >") == "");
  client("XNACK s g FAIL IDS 1 2");
  BOOST_TEST(bob.read().starts_with("[['s' [['2-0' "));
}

BOOST_AUTO_TEST_CASE(a_waiting_reader_hears_that_its_group_or_key_is_gone) {
  for (const char* const removal : {"XGROUP DESTROY s late", "DEL s"}) {
    client("XGROUP CREATE s late $");
    test_client bob{server};
    BOOST_TEST(bob("XREADGROUP GROUP late bob BLOCK 0 STREAMS s >") == "");
    client(removal);
    BOOST_TEST(bob.read().starts_with("-NOGROUP"), removal);
  }
}

BOOST_AUTO_TEST_CASE(lag_is_unknown_while_a_deletion_lies_ahead) {
  BOOST_TEST(fact("XINFO GROUPS s", "lag") == ":2");
  client("XDEL s 3");
  BOOST_TEST(fact("XINFO GROUPS s", "lag") == "nil");
  client("XREADGROUP GROUP g alice STREAMS s >");
  BOOST_TEST(fact("XINFO GROUPS s", "lag") == ":0");
  BOOST_TEST(fact("XINFO GROUPS s", "entries-read") == ":4");
}

BOOST_AUTO_TEST_CASE(acked_spares_what_any_group_still_needs) {
  client("XACK s g 2");
  BOOST_TEST(client("XDELEX s ACKED IDS 2 1 3") == "[:2 :2]");
  BOOST_TEST(client("XTRIM s MAXLEN 0 ACKED") == ":1");
  client("XGROUP CREATE s late 0");
  BOOST_TEST(client("XACKDEL s g ACKED IDS 2 1 3") == "[:2 :-1]");
  BOOST_TEST(client("XLEN s") == ":3");
}

BOOST_AUTO_TEST_CASE(delref_clears_pending_entries_even_of_what_was_deleted_before) {
  BOOST_TEST(client("XDELEX s KEEPREF IDS 1 1") == "[:1]");
  server.effects();
  BOOST_TEST(client("XDELEX s DELREF IDS 1 1") == "[:-1]");
  BOOST_TEST(server.effects() == "['XDELEX' 's' 'DELREF' 'IDS' '1' '1']");
  BOOST_TEST(client("XTRIM s MAXLEN 2 DELREF") == ":1");
  BOOST_TEST(pending() == "[]");
}

BOOST_AUTO_TEST_CASE(reads_and_claims_are_logged_as_their_effects) {
  server.effects();
  client("XREADGROUP GROUP g bob COUNT 1 STREAMS s >");
  BOOST_TEST(server.effects() ==
             "['MULTI'] ['XCLAIM' 's' 'g' 'bob' '0' '3-0' 'TIME' '1893456001000' 'RETRYCOUNT' '1' 'FORCE' 'JUSTID'] "
             "['XGROUP' 'SETID' 's' 'g' '3-0' 'ENTRIESREAD' '3'] ['EXEC']");
  client("XAUTOCLAIM s g carol 5000 -");
  BOOST_TEST(server.effects() == "['XGROUP' 'CREATECONSUMER' 's' 'g' 'carol']");
  client("XAUTOCLAIM s g carol 5000 -");
  BOOST_TEST(server.effects() == "");
}

BOOST_AUTO_TEST_CASE(a_count_of_entries_read_is_logged_within_the_range_of_its_option) {
  client("XSETID s 4 ENTRIESADDED 9223372036854775807");
  client("XGROUP SETID s g $");
  client("XADD s 5 f v");
  server.effects();
  client("XREADGROUP GROUP g alice NOACK STREAMS s >");
  BOOST_TEST(server.effects() == "['XGROUP' 'SETID' 's' 'g' '5-0' 'ENTRIESREAD' '9223372036854775807']");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
