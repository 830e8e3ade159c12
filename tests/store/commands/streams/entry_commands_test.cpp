#include <boost/test/unit_test.hpp>

#include "store/support/text.hpp"
#include "tests/store/commands/streams/stream_fixture.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(stream_entry_commands, stream_fixture)

BOOST_AUTO_TEST_CASE(ids_always_rise) {
  BOOST_TEST(client("XADD s 0-0 f v") == "-ERR The ID specified in XADD must be greater than 0-0");
  BOOST_TEST(client("XADD s NOMKSTREAM * f v") == "nil");
  BOOST_TEST(client("EXISTS s") == ":0");
  BOOST_TEST(client("XADD s 0-* f v") == "'0-1'");
  BOOST_TEST(client("XADD s * f v") == "'1893456000000-0'");
  BOOST_TEST(client("XADD s * f v") == "'1893456000000-1'");
  BOOST_TEST(client("XADD s 1893456000005-18446744073709551615 f v") == "'1893456000005-18446744073709551615'");
  BOOST_TEST(client("XADD s 1893456000005-* f v").starts_with("-ERR The ID specified in XADD is equal or smaller"));
  BOOST_TEST(client("XADD s * f v") == "'1893456000006-0'");
  client("XSETID s 18446744073709551615-18446744073709551615");
  BOOST_TEST(client("XADD s * f v").starts_with("-ERR The stream has exhausted"));
}

BOOST_AUTO_TEST_CASE(ranges_run_both_ways_and_may_leave_out_their_bounds) {
  add_entries(4);
  BOOST_TEST(client("XRANGE s (1 3") == "[['2-0' ['f' 'v']] ['3-0' ['f' 'v']]]");
  BOOST_TEST(client("XREVRANGE s (4-0 - COUNT 1") == "[['3-0' ['f' 'v']]]");
  BOOST_TEST(client("XRANGE s 3 2") == "[]");
  BOOST_TEST(client("XRANGE s - + COUNT 0") == "nil");
  BOOST_TEST(client("XRANGE s - (0-0") == "-ERR invalid end ID for the interval");
}

BOOST_AUTO_TEST_CASE(approximate_trimming_takes_whole_chunks_and_is_logged_exactly) {
  client("CONFIG SET stream-node-max-entries 3");
  add_entries(10);
  BOOST_TEST(fact("XINFO STREAM s", "radix-tree-keys") == ":4");
  server.effects();
  BOOST_TEST(client("XTRIM s MAXLEN ~ 8") == ":0");
  BOOST_TEST(client("XTRIM s MAXLEN ~ 0 LIMIT 5") == ":3");
  BOOST_TEST(client("XADD s MINID ~ 9 10-* f v") == "'10-1'");
  BOOST_TEST(client("XLEN s") == ":5");
  BOOST_TEST(server.effects() == "['XTRIM' 's' 'MINID' '3-1'] ['XADD' 's' 'MINID' '6-1' '10-1' 'f' 'v']");
  BOOST_TEST(client("XTRIM s MAXLEN 1") == ":4");
}

BOOST_AUTO_TEST_CASE(a_chunk_is_also_full_by_its_bytes) {
  client("CONFIG SET stream-node-max-bytes 250");
  for (int count = 0; count < 6; ++count) client("XADD s * f " + std::string(100, 'v'));
  BOOST_TEST(fact("XINFO STREAM s", "radix-tree-keys") == ":3");
}

BOOST_AUTO_TEST_CASE(a_bad_id_deletes_nothing_and_an_empty_stream_stays) {
  add_entries(2);
  BOOST_TEST(client("XDEL s 1 x") == "-ERR Invalid stream ID specified as stream command argument");
  BOOST_TEST(client("XDEL s 2 1 1") == ":2");
  BOOST_TEST(fact("XINFO STREAM s", "max-deleted-entry-id") == "'2-0'");
  BOOST_TEST(client("XSETID s 1") == "-ERR The ID specified in XSETID is smaller than current max_deleted_entry_id");
}

BOOST_AUTO_TEST_CASE(a_message_that_is_sent_again_in_time_is_not_added) {
  BOOST_TEST(client("XADD s IDMP p m * f v") == "'1893456000000-0'");
  BOOST_TEST(client("XADD s IDMPAUTO p * a 1 b 2") == "'1893456000000-1'");
  pass(99'999);
  BOOST_TEST(client("XADD s IDMP p m * other fields") == "'1893456000000-0'");
  BOOST_TEST(client("XADD s IDMPAUTO p * b 2 a 1") == "'1893456000000-1'");
  BOOST_TEST(fact("XINFO STREAM s", "iids-duplicates") == ":2");
  pass(1);
  BOOST_TEST(fact("XINFO STREAM s", "iids-tracked") == ":0");
  BOOST_TEST(client("XADD s IDMP p m * f v") == "'1893456100000-0'");
}

BOOST_AUTO_TEST_CASE(only_a_change_of_limits_forgets_messages) {
  client("CONFIG SET stream-idmp-maxsize 7");
  client("XADD s IDMP p m * f v");
  BOOST_TEST(client("XCFGSET s IDMP-MAXSIZE 7") == "+OK");
  BOOST_TEST(fact("XINFO STREAM s", "iids-tracked") == ":1");
  BOOST_TEST(client("XCFGSET s IDMP-DURATION 5") == "+OK");
  BOOST_TEST(fact("XINFO STREAM s", "iids-tracked") == ":0");
  BOOST_TEST(client("XIDMPRECORD s p m 1893456000000-0") == "+OK");
  BOOST_TEST(client("XADD s IDMP p m * f v") == "'1893456000000-0'");
}

BOOST_AUTO_TEST_CASE(a_replay_takes_the_forms_that_only_logs_hold) {
  const auto replay = [this](std::string_view line) {
    const std::vector<std::string_view> words = store::split(line);
    const store::command& target = *server.parts().commands.find(words);
    server.parts().calls.run({client, target, words, store::call_origin::replay}, client.replies());
  };
  BOOST_TEST(client("XADD s IDMP p m 1-0 f v").starts_with("-ERR syntax error, IDMP/IDMPAUTO can be used only"));
  BOOST_TEST(client("XTRIM s MAXLEN = 1 LIMIT 1").starts_with("-ERR syntax error, LIMIT cannot be used"));
  test_client observer{server};
  replay("XADD s IDMP p m 1-0 f v");
  replay("XADD s IDMP p m * f v");
  BOOST_TEST(observer("XLEN s") == ":1");
  replay("XADD s IDMP p m 2-0 f v");
  replay("XADD s MAXLEN = 1 LIMIT 1 3-0 f v");
  BOOST_TEST(observer("XRANGE s - +") == "[['3-0' ['f' 'v']]]");
}

BOOST_AUTO_TEST_CASE(a_waiting_reader_gets_what_is_added_after_it_asked) {
  add_entries(2);
  test_client reader{server};
  reader("HELLO 3");
  BOOST_TEST(reader("XREAD STREAMS s +") == "%['s' [['2-0' ['f' 'v']]]]");
  BOOST_TEST(reader("XREAD BLOCK 0 STREAMS other s $ $") == "");
  client("XDEL s 1");
  BOOST_TEST(reader.read() == "");
  client("XADD s 3 f v");
  BOOST_TEST(reader.read() == "%['s' [['3-0' ['f' 'v']]]]");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
