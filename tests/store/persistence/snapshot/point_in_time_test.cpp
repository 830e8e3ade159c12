#include <boost/test/unit_test.hpp>

#include "tests/store/persistence/snapshot/snapshot_fixture.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

struct random_writes : snapshot_fixture {
  explicit random_writes(std::uint64_t seed) : random{seed} {}

  /// Few keys are named often, and those may be big.
  std::string key() { return random.below(4) == 0 ? fmt::format("hot{}", random.below(8)) : cold_key(); }
  std::string cold_key() { return fmt::format("cold{}", random.below(key_count)); }
  std::string number(std::size_t bound) { return std::to_string(random.below(bound)); }
  std::string text() { return fmt::format("{:{}}", random(), 20 + random.below(1500)); }

  std::vector<std::string> big_write() {
    const std::string name = fmt::format("hot{}", random.below(8));
    const std::vector<std::vector<std::string>> choices{
        {"SET", name, std::string(random.below(2) == 0 ? 200'000 : 1'200'000, 'x')},
        filling("RPUSH", name, 300),
        filling("SADD", name, 300),
        filling("HSET", name, 300, true),
        filling("ZADD", name, 300, true),
        {"XADD", name, "*", "field", std::string(150'000, 'y')}};
    return choices[random.below(choices.size())];
  }

  std::vector<std::string> write() {
    if (random.below(150) == 0) return big_write();
    if (random.below(900) == 0) return {random.below(3) == 0 ? "FLUSHALL" : "FLUSHDB", random() % 2 ? "SYNC" : "ASYNC"};
    const std::string name = key();
    const std::vector<std::vector<std::string>> choices{{"SET", name, text()},
                                                        {"SET", cold_key(), text(), "PX", "1" + number(100)},
                                                        {"MSET", cold_key(), "1", cold_key(), "2", cold_key(), "3"},
                                                        {"SETRANGE", name, "3", "in place"},
                                                        {"APPEND", name, "more"},
                                                        {"DEL", cold_key(), name},
                                                        {"PEXPIRE", name, number(300)},
                                                        {"PERSIST", name},
                                                        {"RENAME", name, key()},
                                                        {"COPY", name, key(), "REPLACE"},
                                                        {"MOVE", name, number(3)},
                                                        {"LPUSH", name, text()},
                                                        {"LMOVE", name, key(), "LEFT", "RIGHT"},
                                                        {"SADD", name, number(50)},
                                                        {"SPOP", name},
                                                        {"HSET", name, number(5), text()},
                                                        {"HPEXPIRE", name, number(300), "FIELDS", "1", number(5)},
                                                        {"HGETALL", name},
                                                        {"ZINCRBY", name, "1", number(5)},
                                                        {"ZPOPMIN", name},
                                                        {"XADD", name, "MAXLEN", "3", "*", "field", text()},
                                                        // No gate knows which key this changes.
                                                        {"SORT", cold_key(), "ALPHA", "STORE", name},
                                                        {"SELECT", number(3)},
                                                        {"SWAPDB", number(3), number(3)}};
    return choices[random.below(choices.size())];
  }

  void take_step() {
    if (random.below(40) == 0) server.advance(std::chrono::milliseconds{random.below(40)});
    const std::vector<std::string> words = write();
    if (random.below(3) > 0) {
      BOOST_TEST_REQUIRE(!call_patiently(words).empty());
      return;
    }
    // As from a script or a primary, which cannot be made to wait.
    const std::vector<std::string_view> views{words.begin(), words.end()};
    server.parts().calls.run({client, *server.parts().commands.find(views), views, store::call_origin::replay},
                             client.replies());
    server.flush();
    client.read();
  }

  void fill() {
    for (std::size_t index = 0; index < key_count; ++index) client.call({"SET", cold_key(), text()});
    for (int step = 0; step < 200; ++step) take_step();
    for (int step = 0; step < 10; ++step) {
      const std::vector<std::string> words = big_write();
      client.call(words);
      client.call({"HPEXPIRE", words[1], number(100), "FIELDS", "2", number(300), number(300)});
    }
  }

  static constexpr std::size_t key_count = 900;
  store::random_source random;
};

BOOST_AUTO_TEST_SUITE(point_in_time)

BOOST_AUTO_TEST_CASE(the_file_is_the_data_at_the_start_whatever_follows) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    random_writes run{seed};
    for (int round = 0; round < 3; ++round) {
      run.fill();
      const std::string at_start = run.fingerprint();
      // A failed snapshot must leave the marks fit for the next one.
      const bool fails = round == 1;
      BOOST_TEST_REQUIRE(run.client("BGSAVE") == "+Background saving started");
      for (int step = 0; run.info("rdb_bgsave_in_progress") == "1"; ++step) {
        if (fails && step == 30) run.files->capacity = 0;
        if (run.random.below(25) == 0) run.write_piece();
        run.take_step();
      }
      run.write_all();
      run.files->capacity = std::numeric_limits<std::size_t>::max();
      BOOST_TEST(run.server.parts().keys.state().sweep_holds == 0);
      if (!fails) BOOST_TEST_REQUIRE(run.saved_fingerprint() == at_start);
    }
  }
}

BOOST_FIXTURE_TEST_CASE(writers_wait_for_a_slow_disk_and_readers_do_not, snapshot_fixture) {
  const std::string value(50'000, 'v');
  for (int index = 0; index < 200; ++index) client.call({"SET", std::to_string(index), value});
  const std::string at_start = fingerprint();
  client("BGSAVE");
  int overwritten = 0;
  while (client.call({"SET", std::to_string(overwritten), "new"}) == "+OK") BOOST_TEST_REQUIRE(++overwritten < 100);

  std::size_t held = 0;
  server.parts().info.on_count_memory(held);
  BOOST_TEST(held < 5'000'000U);
  BOOST_TEST(test_client{server}("STRLEN 199") == ":50000");
  write_all();
  BOOST_TEST(client.read() == "+OK");
  BOOST_TEST(saved_fingerprint() == at_start);
}

BOOST_FIXTURE_TEST_CASE(only_those_who_change_a_huge_key_wait_for_it, snapshot_fixture) {
  for (const char* const name : {"changed", "deleted", "expiring"}) client.call(filling("RPUSH", name, 1000));
  client("MSET a 1 b 2");
  client("PEXPIRE expiring 50");
  const std::string at_start = fingerprint();
  client("BGSAVE");

  test_client writer{server};
  test_client in_transaction{server};
  BOOST_TEST(writer("RPUSH changed x") == "");
  BOOST_TEST(in_transaction("MULTI\r\nRPUSH changed y\r\nEXEC") == "+OK +QUEUED");
  BOOST_TEST(client("LLEN changed") == ":1000");
  BOOST_TEST(client("INCR a") == ":2");
  BOOST_TEST(client("DEL deleted") == ":1");
  server.advance(51ms);
  BOOST_TEST(client("DBSIZE") == ":3");
  write_all();
  BOOST_TEST(writer.read() == ":1001");
  BOOST_TEST(in_transaction.read() == "[:1002]");
  BOOST_TEST(saved_fingerprint() == at_start);
}

BOOST_FIXTURE_TEST_CASE(a_huge_hash_is_not_copied_to_expire_a_field, snapshot_fixture) {
  client.call(filling("HSET", "hash", 1000, true));
  client("HPEXPIRE hash 50 FIELDS 1 7");
  const std::string at_start = fingerprint();
  const store::record* const original = server.parts().keys[0].table().records.find("hash");
  client("BGSAVE");
  server.advance(51ms);
  BOOST_TEST(client("HEXISTS hash 7") == ":0");
  write_all();
  server.advance(1ms);
  BOOST_TEST(client("HLEN hash") == ":999");
  BOOST_TEST(server.parts().keys[0].table().records.find("hash") == original);
  BOOST_TEST(saved_fingerprint() == at_start);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
