#include <boost/test/unit_test.hpp>

#include "store/persistence/digest/digest.hpp"
#include "tests/store/persistence/rdb/samples.hpp"
#include "tests/support/test_client.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

/// The test plays the target.
struct transfer_fixture : server_fixture {
  struct recording_link final : store::peer_link {
    explicit recording_link(std::string& destination) : sent{destination} {}
    void send(std::string_view bytes) override { sent += bytes; }
    std::size_t unsent_bytes() const override { return 0; }
    std::string& sent;
  };

  transfer_fixture() {
    server.on_connect = [this](std::string_view /*host*/, std::uint16_t /*port*/, store::peer_link::events events) {
      ++connections;
      target = std::move(events);
      return std::make_unique<recording_link>(sent);
    };
  }

  void answer(std::string_view replies) {
    target.received(replies);
    server.flush();
    server.settle();
  }

  /// With "..." for each payload.
  std::string take_sent() {
    const std::string bytes = std::exchange(sent, {});
    std::string text;
    for (std::string_view rest = bytes; std::optional<proto::value> command = proto::read_value(rest);) {
      if (command->elements[0].text == "RESTORE") command->elements[3].text = "...";
      text += notation_of(*command);
    }
    return text;
  }

  const std::string payload = payload_of(bytes_of("00 01 'v'"));
  test_client other{server};
  std::string sent;
  store::peer_link::events target;
  int connections = 0;
};

BOOST_FIXTURE_TEST_SUITE(transfer, transfer_fixture)

BOOST_AUTO_TEST_CASE(restore_checks_in_the_order_of_redis) {
  client("SET k old");
  BOOST_TEST(client("RESTORE k x junk unknown") == "-ERR syntax error");
  BOOST_TEST(client("RESTORE k x junk IDLETIME 1 FREQ 1") == "-ERR syntax error");
  BOOST_TEST(client("RESTORE k x junk FREQ 256") == "-ERR Invalid FREQ value, must be >= 0 and <= 255");
  BOOST_TEST(client("RESTORE k x junk") == "-BUSYKEY Target key name already exists.");
  BOOST_TEST(client("RESTORE k -1 junk REPLACE") == "-ERR Invalid TTL value, must be >= 0");
  BOOST_TEST(client("RESTORE k 0 junk REPLACE") == "-ERR DUMP payload version or checksum are wrong");
  BOOST_TEST(client.call({"RESTORE", "k", "0", payload_of(bytes_of("00 01 'v'"), store::rdb::version{15}),
                          "REPLACE"}) == "-ERR DUMP payload version or checksum are wrong");
  BOOST_TEST(client("GET k") == "'old'");
}

BOOST_AUTO_TEST_CASE(restore_is_logged_with_its_deadline_and_a_payload_that_redis_reads) {
  server.effects();
  const std::string from_valkey = payload_of(bytes_of("00 01 'v'"), store::rdb::version::valkey);
  BOOST_TEST(client.call({"RESTORE", "k", "5000", from_valkey, "IDLETIME", "9"}) == "+OK");
  BOOST_TEST(client("OBJECT IDLETIME k") == ":9");
  BOOST_TEST(server.effects() == fmt::format("['RESTORE' 'k' '{}' {} 'IDLETIME' '9' 'ABSTTL']",
                                             manual_clock::start + 5000, client("DUMP k")));
}

BOOST_AUTO_TEST_CASE(restore_with_a_past_deadline_deletes) {
  client("SET k old");
  server.effects();
  BOOST_TEST(client.call({"RESTORE", "k", "1", payload, "ABSTTL", "REPLACE"}) == "+OK");
  BOOST_TEST(client.call({"RESTORE", "k", "1", payload, "ABSTTL"}) == "+OK");
  BOOST_TEST(server.effects() == "['DEL' 'k']");
}

BOOST_AUTO_TEST_CASE(digests_are_those_of_redis) {
  client("SET k v\r\nHSET h a 1 b 2\r\nHEXPIRE h 100 FIELDS 1 b\r\nXADD s 1-1 a 1\r\nXADD s 2-1 b 2\r\nXADD s 3-1 a 3");
  const auto digest_of = [&](std::string_view key) { return digest_of_value(*server.parts().keys[0].find(key)).hex(); };
  BOOST_TEST(digest_of("k") == "d79ee9fe5d5ad902d7f6620efc3b07b75ddd742f");
  BOOST_TEST(digest_of("h") == "892485b5324d08a507b85963739fbdd7edb340cd");
  BOOST_TEST(digest_of("s") == "10542cda30a22c86697207aef55d851b881b8a80");
}

BOOST_AUTO_TEST_CASE(migrate_holds_its_keys_and_no_others_until_the_target_has_them) {
  client("SET k v PX 5000");
  server.effects();
  BOOST_TEST(client("MIGRATE host 1 k 3 1000 REPLACE AUTH2 user secret") == "");
  BOOST_TEST(take_sent() == "['AUTH' 'user' 'secret']['SELECT' '3']");
  BOOST_TEST(other("EXISTS j\r\nEXISTS k") == ":0");
  answer("+OK\r\n+OK\r\n");
  BOOST_TEST(take_sent() == "['RESTORE' 'k' '5000' '...' 'REPLACE']");
  answer("+O");
  answer("K\r\n");
  BOOST_TEST(client.read() == "+OK");
  BOOST_TEST(other.read() == ":0");
  BOOST_TEST(server.effects() == "['DEL' 'k']");
}

BOOST_AUTO_TEST_CASE(migrate_deletes_only_what_the_target_took) {
  client("MSET a 1 b 2 c 3");
  client("MIGRATE host 1 '' 0 1000 KEYS a missing b c");
  answer("+OK\r\n");
  answer("+OK\r\n-BUSYKEY taken\r\n+OK\r\n");
  BOOST_TEST(client.read() == "-ERR Target instance replied with error: BUSYKEY taken");
  BOOST_TEST(client("KEYS *") == "['b']");
}

BOOST_AUTO_TEST_CASE(migrate_sends_no_key_after_a_refused_select) {
  client("SET k v\r\nMIGRATE host 1 k 99 1000");
  answer("-ERR DB index is out of range\r\n");
  BOOST_TEST(client.read() == "-ERR Target instance replied with error: ERR DB index is out of range");
  BOOST_TEST(take_sent() == "['SELECT' '99']");
}

BOOST_AUTO_TEST_CASE(migrate_keeps_its_keys_if_the_target_is_silent_gone_or_no_server) {
  constexpr std::string_view failure = "-IOERR error or timeout reading to target instance";
  client("SET k v\r\nMIGRATE host 1 k 0 500");
  server.advance(499ms);
  BOOST_TEST(client.read() == "");
  server.advance(1ms);
  BOOST_TEST(client.read() == failure);
  client("MIGRATE host 1 k 0 500");
  target.closed(true, "reset");
  server.flush();
  BOOST_TEST(client.read() == failure);
  client("MIGRATE host 1 k 0 500");
  answer("HTTP/1.1 400\r\n");
  BOOST_TEST(client.read() == failure);
  BOOST_TEST(client("GET k") == "'v'");
}

BOOST_AUTO_TEST_CASE(migrate_reuses_its_connection_for_ten_seconds) {
  client("SET k v");
  for (const auto& [pause, expected] : {std::pair{0s, 1}, {10s, 1}, {11s, 2}}) {
    server.advance(pause);
    client("MIGRATE host 1 k 0 500 COPY");
    answer("+OK\r\n+OK\r\n");
    BOOST_TEST(client.read() == "+OK");
    BOOST_TEST(connections == expected);
  }
}

BOOST_AUTO_TEST_CASE(migrate_follows_its_database_and_outlives_its_client) {
  client("SET k v\r\nMIGRATE host 1 k 0 500");
  client.disconnect();
  BOOST_TEST(other("SWAPDB 0 1\r\nSET k unrelated") == "+OK +OK");
  answer("+OK\r\n+OK\r\n");
  BOOST_TEST(other("GET k\r\nSELECT 1\r\nGET k") == "'unrelated' +OK nil");
}

BOOST_AUTO_TEST_CASE(migrate_leaves_a_key_that_was_made_anew_meanwhile) {
  client("SET k v\r\nMIGRATE host 1 k 0 500");
  BOOST_TEST(other("FLUSHDB\r\nSET k new") == "+OK +OK");
  answer("+OK\r\n+OK\r\n");
  BOOST_TEST(other("GET k") == "'new'");
}

BOOST_AUTO_TEST_CASE(migrate_answers_at_once_when_it_cannot_or_need_not_wait) {
  BOOST_TEST(client("MIGRATE host 1 k 0 500") == "+NOKEY");
  BOOST_TEST(client("SET k v\r\nMULTI\r\nMIGRATE host 1 k 0 500\r\nEXEC")
                 .ends_with("[-ERR MIGRATE is not supported inside a transaction or a script]"));
  BOOST_TEST(connections == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
