#include <chrono>
#include <set>
#include <string>

#include <boost/test/unit_test.hpp>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

BOOST_FIXTURE_TEST_SUITE(key_commands, server_fixture)

BOOST_AUTO_TEST_CASE(a_key_that_is_named_twice_exists_twice_but_is_deleted_once) {
  client("SET a 1");
  BOOST_TEST(client("EXISTS a a b") == ":2");
  BOOST_TEST(client("TYPE a") == "+string");
  BOOST_TEST(client("DEL a a b") == ":1");
  BOOST_TEST(client("TYPE a") == "+none");
}

BOOST_AUTO_TEST_CASE(expire_obeys_its_conditions) {
  client("SET k v");
  BOOST_TEST(client("EXPIRE k 100 XX") == ":0");
  BOOST_TEST(client("EXPIRE k 100 GT") == ":0");
  BOOST_TEST(client("EXPIRE k 100 LT") == ":1");
  BOOST_TEST(client("EXPIRE k 200 NX") == ":0");
  BOOST_TEST(client("EXPIRE k 100 GT") == ":0");
  BOOST_TEST(client("EXPIRE k 200 GT XX") == ":1");
  BOOST_TEST(client("EXPIRE k 1 GT LT") == "-ERR GT and LT options at the same time are not compatible");
  BOOST_TEST(client("EXPIRE k 9223372036854775807") == "-ERR invalid expire time in 'expire' command");
  BOOST_TEST(client("TTL k") == ":200");
}

BOOST_AUTO_TEST_CASE(expire_is_logged_as_a_deadline_or_a_deletion) {
  client("SET k v");
  server.effects();
  BOOST_TEST(client("PEXPIRE k 1500") == ":1");
  BOOST_TEST(client("TTL k") == ":2");
  BOOST_TEST(client("PEXPIRETIME k") == ":1893456001500");
  BOOST_TEST(client("EXPIRE k 0") == ":1");
  BOOST_TEST(server.effects() == "['PEXPIREAT' 'k' '1893456001500'] ['DEL' 'k']");
  BOOST_TEST(client("TTL k") == ":-2");
}

BOOST_AUTO_TEST_CASE(the_greatest_deadline_is_still_a_deadline) {
  client("SET k v");
  BOOST_TEST(client("PEXPIREAT k 9223372036854775807") == ":1");
  BOOST_TEST(client("PERSIST k") == ":1");
}

BOOST_AUTO_TEST_CASE(a_renamed_key_has_the_deadline_of_its_source) {
  client("SET a 1 EX 100");
  client("SET b 2 EX 200");
  BOOST_TEST(client("RENAMENX a b") == ":0");
  BOOST_TEST(client("RENAME a b") == "+OK");
  BOOST_TEST(client("TTL b") == ":100");
  client("SET a 3");
  BOOST_TEST(client("RENAME a b") == "+OK");
  BOOST_TEST(client("TTL b") == ":-1");
  BOOST_TEST(client("RENAME b b") == "+OK");
  BOOST_TEST(client("RENAME a b") == "-ERR no such key");
}

BOOST_AUTO_TEST_CASE(a_key_that_was_moved_or_copied_still_expires_by_itself) {
  client("SET a 1 PX 10");
  BOOST_TEST(client("COPY a b DB 1") == ":1");
  BOOST_TEST(client("COPY a b DB 1") == ":0");
  BOOST_TEST(client("MOVE a 1") == ":1");
  BOOST_TEST(client("SWAPDB 0 1") == "+OK");
  BOOST_TEST(client("DBSIZE") == ":2");
  server.advance(1s);
  BOOST_TEST(client("DBSIZE") == ":0");
}

BOOST_AUTO_TEST_CASE(a_copy_shares_nothing_with_its_source) {
  client("RPUSH a x");
  BOOST_TEST(client("COPY a a") == "-ERR source and destination objects are the same");
  BOOST_TEST(client("COPY a b") == ":1");
  client("RPUSH a y");
  BOOST_TEST(client("LRANGE b 0 -1") == "['x']");
}

BOOST_AUTO_TEST_CASE(listings_leave_out_expired_keys) {
  client("SET kept 1");
  for (const std::string_view listing : {"KEYS *", "SCAN 0", "RANDOMKEY"}) {
    client("SET gone 1 PX 1");
    server.clock->advance(2ms);
    const std::string reply = client(listing);
    BOOST_TEST((reply == "['kept']" || reply == "['0' ['kept']]" || reply == "'kept'"), reply);
  }
}

BOOST_AUTO_TEST_CASE(scan_finds_every_key_while_the_table_grows) {
  constexpr std::size_t key_count = 500;
  for (std::size_t index = 0; index < key_count; ++index) client("SET old:" + std::to_string(index) + " v");
  std::set<std::string> seen;
  std::string cursor = "0";
  std::size_t added = 0;
  do {
    const proto::value page = client.ask("SCAN " + cursor + " MATCH old:* COUNT 50");
    cursor = page.elements[0].text;
    for (const proto::value& key : page.elements[1].elements) seen.insert(key.text);
    for (int step = 0; step < 30; ++step) client("SET new:" + std::to_string(added++) + " v");
  } while (cursor != "0");
  BOOST_TEST(seen.size() == key_count);
}

BOOST_AUTO_TEST_CASE(flushing_is_logged_even_with_nothing_to_delete) {
  server.effects();
  BOOST_TEST(client("FLUSHDB") == "+OK");
  BOOST_TEST(client("FLUSHALL SYNC") == "+OK");
  BOOST_TEST(client("FLUSHALL NOW") == "-ERR syntax error");
  BOOST_TEST(server.effects() == "['FLUSHDB'] ['FLUSHALL' 'SYNC']");
}

BOOST_AUTO_TEST_CASE(object_does_not_count_as_a_use) {
  client("SET k 12");
  server.advance(5s);
  BOOST_TEST(client("OBJECT ENCODING k") == "'int'");
  BOOST_TEST(client("OBJECT IDLETIME k") == ":5");
  BOOST_TEST(client("TOUCH k") == ":1");
  BOOST_TEST(client("OBJECT IDLETIME k") == ":0");
  BOOST_TEST(client("OBJECT REFCOUNT missing") == "nil");
}

BOOST_AUTO_TEST_CASE(a_key_keeps_its_use_frequency_when_it_is_renamed) {
  client("SET a 1");
  BOOST_TEST(client("OBJECT FREQ a").starts_with("-ERR An LFU maxmemory policy is not selected"));
  server.parts().keys.state().access.set_rules({.frequency = true, .log_factor = 0});
  client("SET b 1");
  client("TOUCH b b b");
  client("RENAME b c");
  BOOST_TEST(client("OBJECT FREQ c") == ":9");
  BOOST_TEST(client("OBJECT IDLETIME c").starts_with("-ERR An LFU maxmemory policy is selected"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
