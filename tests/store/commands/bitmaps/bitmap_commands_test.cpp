#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(bitmap_commands, server_fixture)

BOOST_AUTO_TEST_CASE(setbit_is_logged_only_if_it_changes_the_string) {
  server.effects();
  BOOST_TEST(client("SETBIT k 1 1") == ":0");
  BOOST_TEST(client("SETBIT k 1 1") == ":1");
  BOOST_TEST(client("SETBIT k 8 0") == ":0");
  BOOST_TEST(server.effects() == "['SETBIT' 'k' '1' '1'] ['SETBIT' 'k' '8' '0']");
  BOOST_TEST(client("GETBIT k 4294967295") == ":0");
  BOOST_TEST(client("SETBIT k 4294967296 1") == "-ERR bit offset is not an integer or out of range");
}

BOOST_AUTO_TEST_CASE(bitcount_takes_bytes_or_bits) {
  client("SET k foobar");
  BOOST_TEST(client("BITCOUNT k") == ":26");
  BOOST_TEST(client("BITCOUNT k 1 1") == ":6");
  BOOST_TEST(client("BITCOUNT k 5 30 BIT") == ":17");
  BOOST_TEST(client("BITCOUNT k -100 -101") == ":0");
  BOOST_TEST(client("BITCOUNT k 0") == "-ERR syntax error");
}

BOOST_AUTO_TEST_CASE(bitpos_looks_past_the_string_only_without_an_end) {
  client(R"(SET k "\xff\xff")");
  BOOST_TEST(client("BITPOS k 0") == ":16");
  BOOST_TEST(client("BITPOS k 0 0 -1") == ":-1");
  BOOST_TEST(client("BITPOS k 0 2") == ":-1");
  BOOST_TEST(client("BITPOS k 1 7 15 BIT") == ":7");
  BOOST_TEST(client("BITPOS missing 0") == ":0");
}

BOOST_AUTO_TEST_CASE(bitop_may_overwrite_a_source_and_deletes_for_an_empty_result) {
  client(R"(MSET a abc b "  ")");
  BOOST_TEST(client("BITOP XOR a a b") == ":3");
  BOOST_TEST(client("GET a") == "'ABc'");
  BOOST_TEST(client("BITOP DIFF a b") == "-ERR BITOP DIFF must be called with at least two source keys.");
  BOOST_TEST(client("BITOP NOT a missing") == ":0");
  BOOST_TEST(client("EXISTS a") == ":0");
}

BOOST_AUTO_TEST_CASE(bitfield_wraps_saturates_or_fails) {
  BOOST_TEST(client("BITFIELD k SET u8 #1 250 INCRBY u8 8 10") == "[:0 :4]");
  BOOST_TEST(client("BITFIELD k OVERFLOW SAT INCRBY i8 8 -200 OVERFLOW FAIL INCRBY i8 8 -1 GET u8 8") ==
             "[:-128 nil :128]");
  BOOST_TEST(client("BITFIELD k OVERFLOW SAT SET u4 0 -1 GET u4 0") == "[:0 :15]");
  BOOST_TEST(client("BITFIELD k OVERFLOW SAT INCRBY i64 64 -9223372036854775808 INCRBY i64 64 -1") ==
             "[:-9223372036854775808 :-9223372036854775808]");
}

BOOST_AUTO_TEST_CASE(a_bad_bitfield_operation_stops_the_good_ones_before_it) {
  BOOST_TEST(client("BITFIELD k SET u8 0 1 GET i64 #288230376151711744") ==
             "-ERR bit offset is not an integer or out of range");
  BOOST_TEST(client("BITFIELD_RO k SET u8 0 1") == "-ERR BITFIELD_RO only supports the GET subcommand");
  BOOST_TEST(client("EXISTS k") == ":0");
}

BOOST_AUTO_TEST_CASE(a_string_that_grows_for_a_failed_write_is_logged) {
  server.effects();
  BOOST_TEST(client("BITFIELD k OVERFLOW FAIL SET u8 8 256") == "[nil]");
  BOOST_TEST(client("STRLEN k") == ":2");
  BOOST_TEST(server.effects() == "['BITFIELD' 'k' 'OVERFLOW' 'FAIL' 'SET' 'u8' '8' '256']");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
