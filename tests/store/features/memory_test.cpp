#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "store/memory/victim_picker.hpp"
#include "tests/support/test_client.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

struct with_full_memory : server_fixture {
  std::int64_t info_number(const std::string& name) {
    const std::string text = client.ask("INFO").text;
    return std::stoll(text.substr(text.find('\n' + name + ':') + name.size() + 2));
  }
  void fill(std::string_view prefix, int count, std::string_view options = "") {
    for (int number = 0; number < count; ++number) {
      client(fmt::format("SET {}{} {:v<64} {}", prefix, number, "", options));
    }
  }
  std::size_t count_of(std::string_view prefix) { return client.ask(fmt::format("KEYS {}*", prefix)).elements.size(); }
  void limit_to_used(std::int64_t change = 0) {
    info_number("used_memory");
    client(fmt::format("CONFIG SET maxmemory {}", info_number("used_memory") + change));
  }
};

BOOST_FIXTURE_TEST_SUITE(memory_limits, with_full_memory)

BOOST_AUTO_TEST_CASE(without_eviction_only_growth_is_refused) {
  client("SET k v\nMULTI\nSET j v");
  test_client other{server};
  other("CONFIG SET maxmemory 1");
  BOOST_TEST(client("EXEC").starts_with("-EXECABORT Transaction discarded because of: OOM"));
  BOOST_TEST(client("SET j v\nGET k\nDEL k") == "-OOM command not allowed when used memory > 'maxmemory'. 'v' :1");
}

BOOST_AUTO_TEST_CASE(used_keys_outlive_unused_ones) {
  for (const char* const policy : {"allkeys-lru", "allkeys-lfu"}) {
    client(fmt::format("FLUSHALL\nCONFIG SET maxmemory 0 maxmemory-policy {}", policy));
    fill("hot", 500);
    fill("cold", 1500);
    server.advance(10s);
    for (int number = 0; number < 500; ++number) client(fmt::format("GET hot{}", number));
    limit_to_used(-20'000);
    BOOST_TEST(count_of("hot") == 500U, policy);
    BOOST_TEST(count_of("cold") < 1400U, policy);
  }
}

BOOST_AUTO_TEST_CASE(victims_of_equal_age_are_spread_over_the_table) {
  using enum store::eviction_order;
  for (const auto& [policy, order] : {std::pair{"lru", least_recent}, std::pair{"lfu", least_frequent}}) {
    client(fmt::format("FLUSHALL\nCONFIG SET maxmemory-policy allkeys-{}", policy));
    fill("key", 3000);
    store::victim_picker picker{server.parts().keys};
    picker.set_policy(order, /*only_with_deadline=*/false, /*keys_per_victim=*/5);
    std::set<std::string, std::less<>> victims;
    for (int count = 0; count < 400; ++count) victims.insert(picker.next().value().key);
    BOOST_TEST(victims.size() == 400U, policy);

    // A fifth of the keys that were looked at are victims, and no stretch of neighbours has many more than its share.
    constexpr std::size_t stretch = 64;
    std::vector<std::size_t> victims_by_stretch(3000 / stretch + 1);
    std::size_t place = 0;
    server.parts().keys[0].table().records.for_each(
        [&](const store::record& key) { victims_by_stretch[place++ / stretch] += victims.count(key.key()); });
    BOOST_TEST(std::ranges::max(victims_by_stretch) <= stretch / 2, policy);
  }
}

BOOST_AUTO_TEST_CASE(volatile_policies_spare_keys_without_a_deadline) {
  for (const char* const policy : {"lru", "lfu", "lrm", "random", "ttl"}) {
    client(fmt::format("FLUSHALL\nCONFIG SET maxmemory 0 maxmemory-policy volatile-{}", policy));
    fill("kept", 1000);
    fill("lease", 50, "EX 100");
    client("CONFIG SET maxmemory 1");
    BOOST_TEST(client("DBSIZE") == ":1000", policy);
    BOOST_TEST(client("SET k v").starts_with("-OOM"), policy);
  }
}

BOOST_AUTO_TEST_CASE(the_soonest_deadlines_go_first_and_are_logged) {
  client("CONFIG SET maxmemory-policy volatile-ttl");
  fill("late", 500, "EX 2000");
  client("SETRANGE soon 100000 x\nEXPIRE soon 1000");
  server.effects();
  limit_to_used(-50'000);
  BOOST_TEST(server.effects() == "['DEL' 'soon']");
}

BOOST_AUTO_TEST_CASE(packing_changes_no_data_and_then_releases_memory) {
  int releases = 0;
  server.parts().on_packing.add([&releases](bool begins) { releases += begins ? 0 : 1; });
  client("SETRANGE big 20000000 x\nSET text v PX 5000\nRPUSH list a b\nHSET hash f v\nHEXPIRE hash 5 FIELDS 1 f");
  server.advance(100ms);
  client("DEL big");
  server.advance(100ms);
  server.advance(100ms);
  BOOST_TEST(releases == 1);
  BOOST_TEST(client("GET text\nLRANGE list 0 -1\nHGETALL hash") == "'v' ['a' 'b'] ['f' 'v']");
  server.advance(5s);
  BOOST_TEST(client("DEL list\nDBSIZE") == ":1 :0");
  BOOST_TEST(server.parts().keys[0].table().record_bytes == 0U);
}

BOOST_AUTO_TEST_CASE(pages_are_released_from_the_start_of_a_big_delete_until_memory_fills_again) {
  std::string told;
  server.parts().on_packing.add([&told](bool begins) { told += begins ? '+' : '-'; });
  server.hold(store::worker_lane::cleanup);
  client("SETRANGE big 20000000 x\nSETRANGE lesser 2000000 x");
  server.advance(100ms);
  client("DEL lesser");
  BOOST_TEST(told.empty());
  client("DEL big");
  BOOST_TEST(told == "+");
  client("SETRANGE big 20000000 x");
  server.advance(100ms);
  BOOST_TEST(told == "+-");
}

BOOST_AUTO_TEST_CASE(pages_are_released_while_keys_are_still_going_one_by_one) {
  std::string told;
  server.parts().on_packing.add([&told](bool begins) { told += begins ? '+' : '-'; });
  for (int key = 0; key < 60; ++key) client(fmt::format("SETRANGE {} 500000 x", key));
  server.advance(100ms);
  for (int key = 0; key < 40; ++key) client(fmt::format("DEL {}", key));
  server.advance(100ms);
  BOOST_TEST(told == "+");
  server.advance(100ms);
  BOOST_TEST(told == "+-");
}

BOOST_AUTO_TEST_CASE(pages_are_released_during_a_long_fall_that_is_too_small_for_packing) {
  std::string told;
  server.parts().on_packing.add([&told](bool begins) { told += begins ? '+' : '-'; });
  for (int key = 0; key < 200; ++key) client(fmt::format("SETRANGE {} 500000 x", key));
  client("SETRANGE passing 20000000 x");
  server.advance(100ms);
  client("DEL passing");
  server.advance(100ms);
  server.advance(100ms);
  for (int key = 0; key < 40; ++key) {
    client(fmt::format("DEL {}", key));
    server.advance(100ms);
    if (key == 20) BOOST_TEST(told.empty());
  }
  BOOST_TEST(told == "+");
  server.advance(100ms);
  BOOST_TEST(told == "+-");
}

BOOST_AUTO_TEST_CASE(an_endless_transaction_is_closed) {
  client("CONFIG SET client-query-buffer-limit 1mb");
  test_client greedy{server};
  greedy("MULTI");
  for (int queued = 0; queued < 12; ++queued) greedy.call({"SET", "k", std::string(100'000, 'v')});
  BOOST_TEST(!greedy.connected());
}

BOOST_AUTO_TEST_CASE(the_largest_client_is_evicted_first) {
  client("CONFIG SET maxmemory-clients 1mb");
  test_client large{server};
  test_client small{server};
  small("MULTI");
  large("MULTI");
  for (int queued = 0; queued < 70; ++queued) large.call({"SET", "k", std::string(10'000, 'v')});
  for (int queued = 0; queued < 35; ++queued) small.call({"SET", "k", std::string(10'000, 'v')});
  BOOST_TEST(!large.connected());
  BOOST_TEST(small.connected());
  BOOST_TEST(info_number("evicted_clients") == 1);
}

BOOST_AUTO_TEST_CASE(an_eviction_is_announced_before_the_next_reply) {
  client("CONFIG SET maxmemory-policy volatile-random\nHELLO 3\nCLIENT TRACKING ON\nSET lease v EX 100\nGET lease");
  limit_to_used(100'000);
  client("SETRANGE big 200000 x");
  BOOST_TEST(client("STRLEN big").ends_with("['lease']] :200001"));
}

BOOST_AUTO_TEST_CASE(an_output_limit_spares_short_replies) {
  BOOST_TEST(client("CONFIG SET client-output-buffer-limit \"normal 10 0 0\"\nSETRANGE k 20000 x") == "+OK :20001");
  BOOST_TEST(client("GETRANGE k 0 999").size() > 1000U);
  client("GET k");
  BOOST_TEST(!client.connected());
}

BOOST_AUTO_TEST_CASE(a_clients_name_has_a_limit) {
  BOOST_TEST(client.call({"CLIENT", "SETNAME", std::string(16'384, 'n')}) == "+OK");
  BOOST_TEST(client.call({"CLIENT", "SETNAME", std::string(16'385, 'n')}) ==
             "-ERR Client names cannot be longer than 16384 bytes.");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
