#include <boost/test/unit_test.hpp>

#include "store/introspection/latency_histogram.hpp"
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
  BOOST_TEST(entries.find("secret") == std::string::npos);
  BOOST_TEST(entries.find("['CONFIG' 'SET' 'requirepass' '(redacted)']") != std::string::npos);
  BOOST_TEST(entries.find("v... (2 more bytes)") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(calls_and_errors_are_counted_until_the_statistics_are_reset) {
  client("SET k v\nINCR k\nINCR\nINCR n");
  const std::string report = client("INFO commandstats errorstats");
  BOOST_TEST(report.find("cmdstat_incr:calls=2,") != std::string::npos);
  BOOST_TEST(report.find("rejected_calls=1,failed_calls=1") != std::string::npos);
  BOOST_TEST(report.find("errorstat_ERR:count=2") != std::string::npos);
  BOOST_TEST(client("LATENCY HISTOGRAM incr").starts_with("['incr' ['calls' :2 'histogram_usec'"));
  BOOST_TEST(client("CONFIG RESETSTAT\nINFO errorstats\nLATENCY HISTOGRAM incr") == "+OK '# Errorstats\r\n' []");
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
  BOOST_TEST(client("SLOWLOG GET").find("secret") == std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
