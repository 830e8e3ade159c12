#include <chrono>
#include <string>

#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

BOOST_FIXTURE_TEST_SUITE(string_commands, server_fixture)

BOOST_AUTO_TEST_CASE(get_returns_what_set_stored) {
  server.effects();
  BOOST_TEST(client("GET name") == "nil");
  BOOST_TEST(client("SET name alice") == "+OK");
  BOOST_TEST(client("GET name") == "'alice'");
  BOOST_TEST(server.effects() == "['SET' 'name' 'alice']");
}

BOOST_AUTO_TEST_CASE(a_key_expires_only_after_its_deadline) {
  server.effects();
  BOOST_TEST(client("SET lease held PX 250") == "+OK");
  BOOST_TEST(server.effects() == "['SET' 'lease' 'held' 'PXAT' '1893456000250']");
  server.advance(250ms);
  BOOST_TEST(client("GET lease") == "'held'");
  server.advance(1ms);
  BOOST_TEST(client("GET lease") == "nil");
}

BOOST_AUTO_TEST_CASE(set_drops_the_deadline_unless_told_to_keep_it) {
  client("SETEX k 100 a");
  BOOST_TEST(client("SET k b KEEPTTL GET") == "'a'");
  BOOST_TEST(client("TTL k") == ":100");
  BOOST_TEST(client("GETSET k c") == "'b'");
  BOOST_TEST(client("TTL k") == ":-1");
}

BOOST_AUTO_TEST_CASE(set_obeys_its_conditions) {
  BOOST_TEST(client("SET k a XX") == "nil");
  BOOST_TEST(client("SET k a IFEQ a") == "nil");
  BOOST_TEST(client("SET k 3 IFNE a") == "+OK");
  BOOST_TEST(client("SET k b NX GET") == "'3'");
  BOOST_TEST(client("DIGEST k") == "'7324dc1e7e9474f0'");
  BOOST_TEST(client("SET k b IFDNE 7324dc1e7e9474f0") == "nil");
  BOOST_TEST(client("SET k b IFDEQ 7324DC1E7E9474F0") == "+OK");
  BOOST_TEST(client("SET k c IFEQ b") == "+OK");
  BOOST_TEST(client("SETNX k d") == ":0");
  BOOST_TEST(client("GET k") == "'c'");
}

BOOST_AUTO_TEST_CASE(a_short_digest_gets_exactly_one_error) {
  client("SET k 3");
  BOOST_TEST(client("SET k 4 IFDNE abc GET") == "-ERR must be exactly 16 hexadecimal characters");
  BOOST_TEST(client("GET k") == "'3'");
}

BOOST_AUTO_TEST_CASE(a_past_deadline_deletes_only_if_the_condition_holds) {
  client("SET k a");
  server.effects();
  BOOST_TEST(client("SET k b NX PXAT 1") == "nil");
  BOOST_TEST(server.effects() == "");
  BOOST_TEST(client("SET k b GET PXAT 1") == "'a'");
  BOOST_TEST(server.effects() == "['DEL' 'k']");
  BOOST_TEST(client("DBSIZE") == ":0");
}

BOOST_AUTO_TEST_CASE(a_refused_set_changes_nothing) {
  client("RPUSH list a");
  server.effects();
  BOOST_TEST(client("SET k v NX XX") == "-ERR syntax error");
  BOOST_TEST(client("SET k v EX 1 KEEPTTL") == "-ERR syntax error");
  BOOST_TEST(client("SET k v EX 0") == "-ERR invalid expire time in 'set' command");
  BOOST_TEST(client("SET k v EX 9223372036854775") == "-ERR invalid expire time in 'set' command");
  BOOST_TEST(client("SET list v GET").starts_with("-WRONGTYPE"));
  BOOST_TEST(client("SET list v IFNE a").starts_with("-WRONGTYPE"));
  BOOST_TEST(server.effects() == "");
}

BOOST_AUTO_TEST_CASE(getex_getdel_and_delex_log_their_effects) {
  client("MSET a 1 b 2");
  server.effects();
  BOOST_TEST(client("GETEX a EX 10") == "'1'");
  BOOST_TEST(client("GETEX a PERSIST") == "'1'");
  BOOST_TEST(client("GETEX a PERSIST") == "'1'");
  BOOST_TEST(client("GETDEL a") == "'1'");
  BOOST_TEST(client("DELEX b IFEQ 1") == ":0");
  BOOST_TEST(client("DELEX b IFNE 1") == ":1");
  BOOST_TEST(server.effects() == "['PEXPIREAT' 'a' '1893456010000'] ['PERSIST' 'a'] ['DEL' 'a'] ['DEL' 'b']");
}

BOOST_AUTO_TEST_CASE(conditional_writes_of_several_keys_are_all_or_none) {
  client("SET a 0");
  BOOST_TEST(client("MSETNX b 2 a 1") == ":0");
  BOOST_TEST(client("MSETEX 2 a 1 b 2 XX") == ":0");
  BOOST_TEST(client("MGET a b") == "['0' nil]");
  BOOST_TEST(client("MSETEX 2147483647 a 1") == "-ERR wrong number of key-value pairs");
  server.effects();
  BOOST_TEST(client("MSETEX 2 b 2 c 3 NX PX 5") == ":1");
  BOOST_TEST(server.effects() == "['MSETEX' '2' 'b' '2' 'c' '3' 'PXAT' '1893456000005']");
}

BOOST_AUTO_TEST_CASE(substrings_are_clamped_and_padded) {
  BOOST_TEST(client(R"(SETRANGE k 5 "")") == ":0");
  BOOST_TEST(client("EXISTS k") == ":0");
  BOOST_TEST(client("SETRANGE k 1 bc") == ":3");
  BOOST_TEST(client("APPEND k d") == ":4");
  BOOST_TEST(client.ask("GETRANGE k 0 -100").text == std::string(1, 0));
  BOOST_TEST(client("GETRANGE k -3 9223372036854775807") == "'bcd'");
  BOOST_TEST(client("GETRANGE k -100 -101") == "''");
  BOOST_TEST(client("SETRANGE k 536870912 x") == "-ERR string exceeds maximum allowed size (proto-max-bulk-len)");
  BOOST_TEST(client("SETRANGE k 9223372036854775807 x") ==
             "-ERR string exceeds maximum allowed size (proto-max-bulk-len)");
}

BOOST_AUTO_TEST_CASE(changing_a_big_string_leaves_its_copy_alone) {
  client.call({"SET", "a", std::string(5000, 'x')});
  client("COPY a b");
  BOOST_TEST(client("SETRANGE a 0 y") == ":5000");
  BOOST_TEST(client("GETRANGE a 0 1") == "'yx'");
  BOOST_TEST(client("GETRANGE b 0 1") == "'xx'");
}

BOOST_AUTO_TEST_CASE(lcs_gives_the_text_its_length_or_its_positions) {
  client("MSET a ohmytext b mynewtext");
  BOOST_TEST(client("LCS a b") == "'mytext'");
  BOOST_TEST(client("LCS a b LEN") == ":6");
  BOOST_TEST(client("LCS a b IDX MINMATCHLEN 4 WITHMATCHLEN") == "['matches' [[[:4 :7] [:5 :8] :4]] 'len' :6]");
  BOOST_TEST(client("LCS a missing") == "''");
}

BOOST_AUTO_TEST_CASE(lcs_refuses_strings_that_would_take_too_long) {
  client("SETRANGE a 12000 x");
  BOOST_TEST(client("LCS a a") == "-ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
