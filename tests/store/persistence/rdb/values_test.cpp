#include <boost/test/unit_test.hpp>

#include "store/persistence/rdb/listpack.hpp"
#include "tests/store/persistence/rdb/samples.hpp"
#include "tests/support/test_client.hpp"

namespace strandkv::test {
namespace {

struct sample {
  const char* body;
  const char* query;
  const char* reply;
  store::rdb::version version = store::rdb::version::newest;
};

constexpr const char* deadlines_query = "HPEXPIRETIME k FIELDS 2 a b";
constexpr const char* deadlines_reply = "[:-1 :4000000000000]";
constexpr const char* scores_query = "ZRANGE k 0 -1 WITHSCORES";

/// Mostly the encodings that today's servers no longer write.
constexpr auto samples = std::to_array<sample>({
    {"00 c1 0080", "GET k", "'-32768'"},
    {"00 c3 05 0a 00 'a' e0 00 00", "GET k", "'aaaaaaaaaa'"},
    {"01 02 01 'a' c0 07", "LRANGE k 0 -1", "['a' '7']"},
    {"03 03 01 'a' 03 '1.5' 01 'b' fe 01 'c' ff", scores_query, "['c' '-inf' 'a' '1.5' 'b' 'inf']"},
    {"09 0d 02 01 'a' 01 02 'x' 0000 01 'b' 00 00 ff", "HGETALL k", "['a' 'x' 'b' '']"},
    {"0a 2c 2c000000 21000000 0700 00 01 'a' 03 f8 02 fe f0 03 c0 0001 04 f0 ffffff 05 d0 00000001 06 e0 "
     "0000000001000000 ff",
     "LRANGE k 0 -1", "['a' '7' '-16' '256' '-1' '16777216' '4294967296']"},
    {"0b 0c 02000000 02000000 ffff 0500", "SMEMBERS k", "['-1' '5']"},
    {"0c 13 13000000 0d000000 0200 00 01 'a' 03 03 '2.5' ff", scores_query, "['a' '2.5']"},
    {"0d 10 10000000 0d000000 0200 00 01 'a' 03 f2 ff", "HGETALL k", "['a' '1']"},
    {"0e 02 0e 0e000000 0a000000 0100 00 01 'a' ff 0e 0e000000 0a000000 ffff 00 01 'b' ff", "LRANGE k 0 -1",
     "['a' 'b']"},
    {"12 02 01 03 'big' 02 0a 0a000000 0100 81 'a' 02 ff", "LRANGE k 0 -1", "['big' 'a']"},
    {"16 02 00 01 'a' c0 01 81 000003a352944000 01 'b' c0 02", deadlines_query, deadlines_reply},
    {"17 1d 1d000000 0600 81 'b' 02 02 01 f4 00409452a3030000 09 81 'a' 02 01 01 00 01 ff", deadlines_query,
     deadlines_reply},
    {"18 00409452a3030000 02 01 01 'b' c0 02 00 01 'a' c0 01", deadlines_query, deadlines_reply},
    {"16 02 01 'a' c0 01 ffffffffffffffff 01 'b' c0 02 00409452a3030000", deadlines_query, deadlines_reply,
     store::rdb::version::valkey},
    {"0f 01 10 0000000000000001 0000000000000001"
     "1c 1c000000 0a00 0101 0001 0101 81 'a' 02 0001 0201 0001 0001 0101 0401 ff 01 01 01"
     "01 01 'g' 01 01 01 0000000000000001 0000000000000001 0500000000000000 02"
     "01 01 'c' 0500000000000000 01 0000000000000001 0000000000000001",
     "XINFO GROUPS k",
     "[['name' 'g' 'consumers' :1 'pending' :1 'last-delivered-id' '1-1' 'entries-read' :1 'lag' :0]]"},
});

}  // namespace

struct values_fixture : server_fixture {
  std::string restore(const std::string& payload) { return client.call({"RESTORE", "k", "0", payload, "REPLACE"}); }

  /// The version that DUMP gives `k` after these commands, once it has checked the round trip.
  int version_after(std::initializer_list<const char*> commands, const char* query) {
    for (const char* const command : commands) BOOST_TEST_REQUIRE(!client(command).starts_with('-'), command);
    const std::string before = client(query);
    const std::string payload = client.ask("DUMP k").text;
    BOOST_TEST(restore(payload) == "+OK");
    BOOST_TEST(client(query) == before);
    return static_cast<int>(store::rdb::open_payload(payload).value().written_in);
  }

  /// Whatever is accepted must be fit to be dumped and restored.
  void damage_each_byte(const std::string& body, store::rdb::version version) {
    for (std::size_t at = 0; at < body.size(); ++at) {
      BOOST_TEST_REQUIRE(restore(payload_of(body.substr(0, at), version)) == "-ERR Bad data format");
      for (const int flipped : {0x01, 0x40, 0x80, 0xff}) {
        std::string damaged = body;
        damaged[at] = static_cast<char>(damaged[at] ^ flipped);
        const std::string reply = restore(payload_of(damaged, version));
        if (reply != "-ERR Bad data format") BOOST_TEST_REQUIRE(restore(client.ask("DUMP k").text) == reply);
      }
    }
  }
};

BOOST_FIXTURE_TEST_SUITE(rdb_values, values_fixture)

BOOST_AUTO_TEST_CASE(every_encoding_is_read) {
  for (const sample& each : samples) {
    BOOST_TEST_INFO_SCOPE(each.body);
    BOOST_TEST(restore(payload_of(bytes_of(each.body), each.version)) == "+OK");
    BOOST_TEST(client(each.query) == each.reply);
  }
}

BOOST_AUTO_TEST_CASE(a_value_is_written_in_the_oldest_version_that_holds_it) {
  constexpr const char* whole_stream = "XINFO STREAM k FULL";
  BOOST_TEST(version_after({"SET k v"}, "GET k") == 6);
  BOOST_TEST(version_after({"DEL k", "RPUSH k a 1"}, "LRANGE k 0 -1") == 6);
  BOOST_TEST(version_after({"DEL k", "SADD k a 1"}, "SMEMBERS k") == 6);
  BOOST_TEST(version_after({"DEL k", "ZADD k 0.1 a -inf b"}, scores_query) == 8);
  BOOST_TEST(version_after({"DEL k", "HSET k a 1 b 2"}, "HGETALL k") == 6);
  BOOST_TEST(version_after({"HEXPIRE k 100 FIELDS 1 b"}, deadlines_query) == 12);
  BOOST_TEST(version_after({"DEL k", "XADD k 1-5 a 1", "XADD k 2-0 a 1 b 2", "XADD k 3-0 b 3"}, whole_stream) == 9);
  BOOST_TEST(version_after({"XGROUP CREATE k g 0", "XREADGROUP GROUP g c STREAMS k >"}, whole_stream) == 10);
  BOOST_TEST(version_after({"XGROUP CREATECONSUMER k g idle"}, whole_stream) == 11);
  BOOST_TEST(version_after({"XADD k IDMP p m * a 1"}, whole_stream) == 13);
  BOOST_TEST(version_after({"XNACK k g FAIL IDS 2 3-0 1-5"}, whole_stream) == 14);
  damage_each_byte(std::string{store::rdb::open_payload(client.ask("DUMP k").text).value().body},
                   store::rdb::version::newest);
}

BOOST_AUTO_TEST_CASE(damage_gets_an_error_or_a_sound_value) {
  for (const sample& each : samples) damage_each_byte(bytes_of(each.body), each.version);
}

BOOST_AUTO_TEST_CASE(values_that_break_their_type_are_refused) {
  for (const char* const body : {
           "01 00",                                // an empty list
           "02 02 01 'a' 01 'a'",                  // a member twice
           "04 02 01 'a' 00 01 'a' 00",            // a field twice
           "05 01 01 'a' 000000000000f87f",        // NaN
           "10 0a 0a000000 0100 81 'a' 02 ff",     // a field without a value
           "02 81 7fffffffffffffff 01 'a'",        // a count that is not true
           "0b 08 08000000 ffffffff",              // the same, packed
           "18 ffffffffffffff7f 01 01 01 'a' 00",  // a deadline out of range
           "0f 00 05 00 00 00",                    // a stream shorter than it says
           "1c 01 00 00 03 01 'x'",                // an array
       }) {
    BOOST_TEST(restore(payload_of(bytes_of(body))) == "-ERR Bad data format", body);
  }
  BOOST_TEST(client("EXISTS k") == ":0");
}

BOOST_AUTO_TEST_CASE(a_stream_with_the_highest_counts_can_still_be_saved_and_logged) {
  const std::string body = bytes_of(
      "13 01 10 0000000000000001 0000000000000001"
      "1c 1c000000 0a00 0101 0001 0101 81 'a' 02 0001 0201 0001 0001 0101 0401 ff 01 01 01"
      "01 01 00 00 81 ffffffffffffffff"
      "01 01 'g' 01 01 01 01 0000000000000001 0000000000000001 0500000000000000 81 ffffffffffffffff"
      "01 01 'c' 0500000000000000 01 0000000000000001 0000000000000001");
  BOOST_TEST(restore(payload_of(body)) == "+OK");
  server.effects();
  client("XCLAIM k g c 0 1-1 TIME 7 JUSTID");
  BOOST_TEST(server.effects() ==
             "['XCLAIM' 'k' 'g' 'c' '0' '1-1' 'TIME' '7' 'RETRYCOUNT' '9223372036854775807' 'FORCE' 'JUSTID']");
  client("XADD k 2-0 a 1");
  BOOST_TEST(restore(client.ask("DUMP k").text) == "+OK");
}

BOOST_AUTO_TEST_CASE(names_that_entries_share_stay_shared_after_an_entry_with_its_own) {
  store::rdb::listpack_writer node;
  const auto add_integers = [&](std::initializer_list<int> numbers) {
    for (const int number : numbers) node.integer(number);
  };
  add_integers({61, 0, 1});
  node.text(std::string(10'000, 'n'));
  add_integers({0, 0, 0, 0, 1, 7, 7, 6});
  for (int sequence = 1; sequence <= 60; ++sequence) add_integers({2, 0, sequence, 7, 4});
  store::rdb::writer body;
  body.bytes(bytes_of("0f 01 10 0000000000000001 0000000000000000"));
  node.finish(body);
  body.bytes(bytes_of("3d 01 3c 00"));
  BOOST_TEST(restore(payload_of(body.view())) == "+OK");
  BOOST_TEST(client("XLEN k") == ":61");
  BOOST_TEST(std::stoi(client("MEMORY USAGE k").substr(1)) < 50'000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
