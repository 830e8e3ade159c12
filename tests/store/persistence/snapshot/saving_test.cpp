#include <boost/test/unit_test.hpp>

#include "tests/store/persistence/snapshot/snapshot_fixture.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

struct saving_fixture : snapshot_fixture {
  saving_fixture() : snapshot_fixture{{{"save", "60 2"}, {"enable-debug-command", "yes"}}} {}

  std::string header() const { return files->content("/data/dump.rdb").substr(0, 9); }
};

BOOST_FIXTURE_TEST_SUITE(saving, saving_fixture)

BOOST_AUTO_TEST_CASE(save_points_default_to_those_of_redis_and_are_checked) {
  test_server plain{{}, std::make_shared<simulated_file_system>()};
  test_client other{plain};
  BOOST_TEST(other("CONFIG GET save") == "['save' '3600 1 300 100 60 10000']");
  for (const char* const wrong : {"1", "0 1", "1 -1", "1 x"}) {
    BOOST_TEST(other.call({"CONFIG", "SET", "save", wrong}).ends_with("Invalid save parameters"));
  }
}

BOOST_AUTO_TEST_CASE(a_save_point_needs_both_its_time_and_its_changes) {
  client("SET a 1");
  server.advance(61s);
  BOOST_TEST(info("rdb_saves") == "0");
  client("SET b 1");
  server.advance(0s);
  client("SET during 1");
  write_all();
  BOOST_TEST(info("rdb_changes_since_last_save") == "1");
  BOOST_TEST(client("LASTSAVE") == fmt::format(":{}", manual_clock::start / 1000 + 61));
  client("SET c 1");
  server.advance(60s);
  BOOST_TEST(info("rdb_saves") == "1");
  server.advance(1s);
  BOOST_TEST(info("rdb_saves") == "2");
}

BOOST_AUTO_TEST_CASE(one_save_runs_at_a_time) {
  BOOST_TEST(client("BGSAVE now") == "-ERR syntax error");
  BOOST_TEST(client("BGSAVE") == "+Background saving started");
  BOOST_TEST(client("BGSAVE SCHEDULE") == "-ERR Background save already in progress");
  BOOST_TEST(client("SAVE") == "-ERR Background save already in progress");
  write_all();
  BOOST_TEST(client("SAVE") == "+OK");
}

BOOST_AUTO_TEST_CASE(bgsave_does_not_split_a_transaction) {
  BOOST_TEST(
      client("MULTI\r\nSET a 1\r\nBGSAVE\r\nSET b 2\r\nEXEC").ends_with("[+OK +Background saving scheduled +OK]"));
  server.advance(1ms);
  write_all();
  BOOST_TEST(saved_fingerprint() == fingerprint());
}

BOOST_AUTO_TEST_CASE(the_header_names_the_oldest_version_that_holds_the_data) {
  client("SET k v\r\nSAVE");
  BOOST_TEST(header() == "REDIS0007");
  client("ZADD z 1 a\r\nSAVE");
  BOOST_TEST(header() == "REDIS0008");
  client("HSETEX h EX 100 FIELDS 1 a 1\r\nSAVE");
  BOOST_TEST(header() == "REDIS0012");
  BOOST_TEST(saved_fingerprint() == fingerprint());
}

BOOST_AUTO_TEST_CASE(compression_can_be_switched_off) {
  client.call({"SET", "k", std::string(10'000, 'x')});
  client("SAVE");
  BOOST_TEST(files->content("/data/dump.rdb").size() < 1000U);
  client("CONFIG SET rdbcompression no\r\nSAVE");
  BOOST_TEST(files->content("/data/dump.rdb").size() > 10'000U);
}

BOOST_AUTO_TEST_CASE(a_failed_save_keeps_the_old_file_and_stops_writes_until_one_succeeds) {
  client("SET k old\r\nSAVE\r\nSET k new\r\nSET j new");
  const auto before = files->contents();
  for (const file_call failing : {file_call::create, file_call::write, file_call::sync, file_call::rename}) {
    files->fault = [failing](file_call call, const std::string& /*path*/) {
      return call == failing ? std::optional{std::errc::io_error} : std::nullopt;
    };
    client("BGSAVE");
    write_all();
    BOOST_TEST(info("rdb_last_bgsave_status") == "err");
    BOOST_TEST((files->contents() == before));
  }
  BOOST_TEST(client("SAVE").starts_with("-ERR "));
  BOOST_TEST(info("rdb_saves_consecutive_failures") == "5");
  BOOST_TEST(client("SET k newer").starts_with("-MISCONF "));
  BOOST_TEST(client("GET k") == "'new'");
  client("CONFIG SET stop-writes-on-bgsave-error no");
  BOOST_TEST(client("SET k newer") == "+OK");
  client("CONFIG SET stop-writes-on-bgsave-error yes");

  files->fault = nullptr;
  server.advance(61s);
  write_all();
  BOOST_TEST(saved_fingerprint() == fingerprint());
  BOOST_TEST(client("SET k newest") == "+OK");
}

BOOST_AUTO_TEST_CASE(a_power_cut_at_any_step_leaves_the_old_file_or_the_new) {
  for (std::size_t steps = 0, crashed = 1; crashed == 1; ++steps) {
    snapshot_fixture run;
    run.client("SET k old\r\nSAVE");
    const std::string old_data = run.fingerprint();
    run.client("SET k new");
    run.files->crash_after(steps);
    const bool acknowledged = run.client("SAVE") == "+OK";
    crashed = run.files->crashed() ? 1 : 0;
    const auto disk = run.files;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      run.files = disk->after_power_cut(seed);
      const std::string found = run.saved_fingerprint();
      BOOST_TEST((found == run.fingerprint() || (found == old_data && !acknowledged)));
    }
  }
}

BOOST_AUTO_TEST_CASE(flushall_empties_the_file_if_there_are_save_points) {
  client("SET k v\r\nSAVE\r\nFLUSHALL");
  BOOST_TEST(saved_fingerprint() == fingerprint());
  BOOST_TEST(info("rdb_changes_since_last_save") == "0");
  client("CONFIG SET save ''\r\nSET k v\r\nSAVE\r\nFLUSHALL");
  BOOST_TEST(saved_fingerprint() != fingerprint());
}

BOOST_AUTO_TEST_CASE(debug_reload_has_its_options) {
  client("SET k saved");
  BOOST_TEST(client("DEBUG RELOAD") == "+OK");
  client("MSET k changed other 1");
  BOOST_TEST(client("DEBUG RELOAD NOSAVE NOFLUSH").starts_with("-ERR Error trying to load"));
  BOOST_TEST(client("DEBUG RELOAD NOSAVE NOFLUSH MERGE\r\nMGET k other") == "+OK ['saved' '1']");
  BOOST_TEST(client("DEBUG RELOAD NOSAVE\r\nMGET k other") == "+OK ['saved' nil]");
  BOOST_TEST(info("rdb_last_load_keys_loaded") == "1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
