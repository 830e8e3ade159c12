#include <boost/test/unit_test.hpp>

#include "store/introspection/latency_histogram.hpp"
#include "tests/support/simulated_file_system.hpp"
#include "tests/support/test_client.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(introspection, server_fixture)

BOOST_AUTO_TEST_CASE(a_monitor_sees_commands_escaped_and_without_passwords) {
  test_client monitor{server};
  monitor("MONITOR");
  client("SET k \"a\\r\\n\\xff\"\nAUTH default secret\nCONFIG GET port");
  const std::string expected = R"-(+1893456000.000000 [0 ] "SET" "k" "a\r\n\xff" )-"
                               R"-(+1893456000.000000 [0 ] "AUTH" "(redacted)" "(redacted)")-";
  BOOST_TEST(monitor.read() == expected);
}

BOOST_AUTO_TEST_CASE(the_slow_log_shortens_words_and_hides_passwords) {
  client(
      "CONFIG SET slowlog-log-slower-than 0\nCONFIG SET requirepass secret\nHELLO 2 AUTH default secret\nACL SETUSER u "
      ">secret");
  client.call({"SET", "k", std::string(130, 'v')});
  const std::string entries = client("SLOWLOG GET");
  BOOST_TEST(!entries.contains("secret"));
  BOOST_TEST(entries.contains("['CONFIG' 'SET' 'requirepass' '(redacted)']"));
  BOOST_TEST(entries.contains("v... (2 more bytes)"));
}

BOOST_AUTO_TEST_CASE(calls_and_errors_are_counted_until_the_statistics_are_reset) {
  client("SET k v\nINCR k\nINCR\nINCR n");
  const std::string report = client("INFO commandstats errorstats");
  BOOST_TEST(report.contains("cmdstat_incr:calls=2,"));
  BOOST_TEST(report.contains("rejected_calls=1,failed_calls=1"));
  BOOST_TEST(report.contains("errorstat_ERR:count=2"));
  BOOST_TEST(client("LATENCY HISTOGRAM incr").starts_with("['incr' ['calls' :2 'histogram_usec'"));
  BOOST_TEST(client("CONFIG RESETSTAT\nINFO errorstats\nLATENCY HISTOGRAM incr") == "+OK '# Errorstats\r\n' []");
}

BOOST_AUTO_TEST_CASE(key_sizes_follow_every_change_and_survive_loading) {
  test_server stored{{{"enable-debug-command", "yes"}}, std::make_shared<simulated_file_system>()};
  test_client user{stored};
  user("SET a \"\"\nSET b 12345\nSETRANGE c 5000 x\nSETRANGE d 3000000 x\nRPUSH l 1 2 3\nSADD s 1\nZADD z 1 a 2 b");
  user("HSET h a b\nXADD x * a b\nSELECT 3\nSET k vvvv\nSELECT 0");
  const std::string before =
      "# Keysizes\r\ndb0_distrib_strings_sizes:0=1,4=1,4K=1,2M=1\r\n"
      "db0_distrib_lists_items:2=1\r\ndb0_distrib_sets_items:1=1\r\ndb0_distrib_zsets_items:2=1\r\n"
      "db0_distrib_hashes_items:1=1\r\ndb3_distrib_strings_sizes:4=1\r\n";
  BOOST_TEST(user.ask("INFO keysizes").text == before);
  BOOST_TEST(user("DEBUG RELOAD") == "+OK");
  BOOST_TEST(user.ask("INFO keysizes").text == before);

  user("APPEND a x\nPEXPIRE b 1\nRENAME c d\nRPUSH l 4\nSPOP s\nMOVE z 3\nHPEXPIRE h 1 FIELDS 1 a\nSWAPDB 3 1");
  stored.advance(std::chrono::milliseconds{2});
  BOOST_TEST(user.ask("INFO keysizes").text ==
             "# Keysizes\r\ndb0_distrib_strings_sizes:1=1,4K=1\r\ndb0_distrib_lists_items:4=1\r\n"
             "db1_distrib_strings_sizes:4=1\r\ndb1_distrib_zsets_items:2=1\r\n");
  user("FLUSHALL");
  BOOST_TEST(user.ask("INFO keysizes").text == "# Keysizes\r\n");
}

BOOST_AUTO_TEST_CASE(slow_commands_and_syncs_are_counted_until_the_statistics_are_reset) {
  test_server stored{{{"appendfsync", "always"}, {"slowlog-log-slower-than", "0"}},
                     std::make_shared<simulated_file_system>()};
  test_client user{stored};
  user("SET k 1");
  user("CONFIG RESETSTAT\nSLOWLOG RESET");
  user("SET k 2");
  user("SET k 3");
  const std::string info = user.ask("INFO").text;
  BOOST_TEST(info.contains("\r\nslowlog_commands_count:4\r\n"));
  BOOST_TEST(info.contains("\r\naof_fsyncs:2\r\n"));
}

BOOST_AUTO_TEST_CASE(a_delay_is_recorded_from_the_threshold_on) {
  client("CONFIG SET latency-monitor-threshold 100000");
  server.parts().schedule.on_delay("aof-write", std::chrono::milliseconds{99'999});
  server.parts().schedule.on_delay("expire-cycle", std::chrono::milliseconds{100'000});
  BOOST_TEST(client("LATENCY LATEST") == "[['expire-cycle' :1893456000 :100000 :100000]]");
}

BOOST_AUTO_TEST_CASE(expiry_and_eviction_that_fill_a_slice_are_delays) {
  client("CONFIG SET latency-monitor-threshold 1 maxmemory-policy allkeys-lru");
  // A slice of expiry is short, unless it has to keep pace with keys that came after the expiry began.
  client("SET first v PX 1");
  server.clock->advance(std::chrono::milliseconds{2});
  server.engine.tick();
  constexpr int more_keys_than_a_slice_removes = 100'000;
  for (int number = 0; number < 2 * more_keys_than_a_slice_removes; ++number) {
    const store::unix_ms deadline = number % 2 == 0 ? server.parts().keys.now() : store::never;
    server.parts().keys[0].edit(std::to_string(number)).assign_text("", deadline);
  }
  server.clock->advance(std::chrono::milliseconds{1});
  server.flush();
  BOOST_TEST(server.parts().keys[0].table().keys_with_deadline <= 1U);
  BOOST_TEST(client("LATENCY HISTORY expire-cycle") != "[]");
  client("CONFIG SET maxmemory 1");
  BOOST_TEST(client("LATENCY HISTORY eviction-cycle") != "[]");
}

BOOST_AUTO_TEST_CASE(a_histogram_is_within_a_sixteenth) {
  for (std::uint64_t time = 1; time < 16'000'000; time += 1 + time / 7) {
    store::latency_histogram times;
    times.add(time);
    BOOST_TEST_REQUIRE((times.percentile(50) >= time && times.percentile(50) <= time + time / 16));
    BOOST_TEST_REQUIRE(times.count_up_to(1024) == (time <= 1024 ? 1U : 0U));
  }
}

BOOST_AUTO_TEST_CASE(a_clients_text_cannot_forge_a_log_line) {
  server.parts().log.warning("key {}", "a\nb");
  BOOST_TEST(server.log_lines.back() == "key a\\x0ab");
}

BOOST_AUTO_TEST_CASE(a_password_is_hidden_in_mistaken_and_quoted_calls_too) {
  client("CONFIG SET slowlog-log-slower-than 0\nCONFIG SET timeout requirepass secret\nACL DRYRUN default AUTH secret");
  client("COMMAND GETKEYS MIGRATE host 1 k 0 1 AUTH2 app secret");
  BOOST_TEST(client("SLOWLOG LEN") == ":4");
  BOOST_TEST(!client("SLOWLOG GET").contains("secret"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
