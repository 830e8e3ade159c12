#include <boost/test/unit_test.hpp>

#include "tests/store/replication/test_network.hpp"

namespace strandkv::test {

using namespace std::chrono_literals;

/// A replica with a key of its own, whose primary is the test.
struct scripted_fixture : server_fixture {
  class recording_link final : public store::peer_link {
   public:
    explicit recording_link(std::string& sent) : sent_{sent} {}
    void send(std::string_view bytes) override { sent_ += bytes; }
    std::size_t unsent_bytes() const override { return 0; }

   private:
    std::string& sent_;
  };

  scripted_fixture() {
    server.on_connect = [this](std::string_view, std::uint16_t, store::peer_link::events told) {
      events = std::move(told);
      ++connections;
      return std::make_unique<recording_link>(sent);
    };
    client("SET old 1");
    client("REPLICAOF host 1");
  }

  void say(std::string_view bytes) {
    events.received(bytes);
    server.flush();
    server.settle();
  }
  void offer_full_sync() {
    say(fmt::format("+OK\r\n+OK\r\n+OK\r\n-ERR unknown option\r\n\n+FULLRESYNC {} 100\r\n\n", id));
  }
  void sync_empty() {
    offer_full_sync();
    say(fmt::format("${}\r\n{}", empty_snapshot.size(), empty_snapshot));
  }

  std::string id = std::string(40, 'a');
  std::string empty_snapshot = "REDIS0009\xff" + std::string(8, '\0');
  store::peer_link::events events;
  std::string sent;
  int connections = 0;
};

BOOST_FIXTURE_TEST_SUITE(scripted_primary, scripted_fixture)

BOOST_AUTO_TEST_CASE(the_stream_may_follow_a_sized_snapshot_at_once) {
  offer_full_sync();
  say(fmt::format("${}\r\n{}SET new 1\r\n", empty_snapshot.size(), empty_snapshot));
  BOOST_TEST(client("KEYS *") == "['new']");
  BOOST_TEST(client("ROLE") == "['slave' 'host' :1 'connected' :111]");
}

BOOST_AUTO_TEST_CASE(the_old_data_outlasts_a_snapshot_that_is_cut_short_or_damaged) {
  offer_full_sync();
  say("$18\r\nREDIS0009");
  BOOST_TEST(client("GET old") == "'1'");
  events.closed(true, "reset");
  server.advance(0ms);
  server.advance(50ms);
  offer_full_sync();
  say("$10\r\nREDIS0009\x07");
  BOOST_TEST(client("GET old") == "'1'");
  BOOST_TEST(info_field(client, "master_link_error").starts_with("the snapshot cannot be loaded"));
}

BOOST_AUTO_TEST_CASE(a_command_that_cannot_be_applied_stops_the_link_until_replicaof) {
  for (const std::string_view bad : {"JSON.SET k . 1", "CONFIG SET hz 1", "EVAL 'return 1' 0", "LPUSH a x",
                                     "MULTI\r\nLPUSH a x\r\nEXEC", "SELECT 99", "SET a", "*1\r\n!"}) {
    BOOST_TEST_CONTEXT(bad) {
      sync_empty();
      say(fmt::format("SET a 1\r\n{}\r\nSET a 2\r\n", bad));
      BOOST_TEST(client("GET a") == "'1'");
      BOOST_TEST(info_field(client, "master_link_status") == "down");
      BOOST_TEST(info_field(client, "master_link_error").starts_with("replication has stopped"));
      BOOST_TEST(info_field(client, "slave_priority") == "0");
      const int before = connections;
      server.advance(1h);
      BOOST_TEST(connections == before);
      BOOST_TEST(client("REPLICAOF host 1") == "+OK");
      BOOST_TEST(info_field(client, "master_replid") != id);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_stopped_replica_is_unfit_for_promotion_until_it_has_synced_again) {
  sync_empty();
  say("JSON.SET k . 1\r\n");
  client("REPLICAOF host 2");
  BOOST_TEST(info_field(client, "slave_priority") == "0");
  say("-NOAUTH Authentication required.\r\n");
  server.advance(50ms);
  offer_full_sync();
  BOOST_TEST(info_field(client, "slave_priority") == "0");
  say(fmt::format("${}\r\n{}", empty_snapshot.size(), empty_snapshot));
  BOOST_TEST(info_field(client, "slave_priority") == "100");

  say("JSON.SET k . 1\r\n");
  client("REPLICAOF NO ONE\r\nREPLICAOF host 1");
  BOOST_TEST(info_field(client, "slave_priority") == "100");
}

BOOST_AUTO_TEST_CASE(a_primary_that_repeats_the_password_is_not_quoted) {
  client("CONFIG SET masterauth hunter2hunter3");
  const std::string greeted = "+OK\r\n+OK\r\n+OK\r\n+OK\r\n+OK\r\n";
  const std::string offered = fmt::format("{}+FULLRESYNC {} 1\r\n", greeted, id);
  for (const std::string& answer : std::vector<std::string>{
           "-ERR unknown command 'AUTH', with args beginning with: 'hunter2h'", "hunter2hunter3",
           "+OK\r\n-NOPERM hunter2hunter3", greeted + "-ERR hunter2hunter3", offered + "-ERR hunter2hunter3",
           offered + "hunter2hunter3", offered + "$hunter2hunter3"}) {
    BOOST_TEST_CONTEXT(answer) {
      client("REPLICAOF NO ONE\r\nREPLICAOF host 1");
      say(answer + "\r\n");
      const std::string error = info_field(client, "master_link_error");
      BOOST_TEST(error.starts_with("the "));
      BOOST_TEST(!error.contains("hunter"), error);
    }
  }
}

BOOST_AUTO_TEST_CASE(half_a_transaction_is_neither_applied_nor_counted) {
  sync_empty();
  say("INCR n\r\nMULTI\r\nINCR n\r\n");
  BOOST_TEST(client("GET n") == "'1'");
  events.closed(true, "reset");
  server.advance(0ms);
  server.advance(50ms);
  say("+OK\r\n+OK\r\n+OK\r\n+OK\r\n");
  BOOST_TEST(sent.ends_with(id + "\r\n$3\r\n109\r\n"));
  say("+CONTINUE\r\nMULTI\r\nINCR n\r\nEXEC\r\n");
  BOOST_TEST(client("GET n") == "'2'");
}

BOOST_AUTO_TEST_CASE(the_rest_between_tries_doubles_up_to_two_seconds) {
  for (const auto rest : {50ms, 100ms, 200ms, 400ms, 800ms, 1600ms, 2000ms, 2000ms}) {
    const int before = connections;
    say("-NOAUTH Authentication required.\r\n");
    server.advance(rest - 1ms);
    BOOST_TEST(connections == before);
    server.advance(1ms);
    BOOST_TEST_REQUIRE(connections == before + 1);
  }
}

BOOST_AUTO_TEST_CASE(a_silent_primary_is_given_up) {
  sync_empty();
  server.advance(60s);
  BOOST_TEST(info_field(client, "master_link_status") == "up");
  server.advance(1ms);
  BOOST_TEST(info_field(client, "master_link_status") == "down");
}

BOOST_AUTO_TEST_CASE(stale_data_can_be_refused) {
  client("CONFIG SET replica-serve-stale-data no");
  BOOST_TEST(client("GET old") == "-MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.");
  BOOST_TEST(client("SET a 1") == "-READONLY You can't write against a read only replica.");
  BOOST_TEST(client("ROLE") == "['slave' 'host' :1 'handshake' :-1]");
  sync_empty();
  BOOST_TEST(client("GET old") == "nil");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(as_replica, pair_fixture)

BOOST_AUTO_TEST_CASE(expired_keys_and_fields_are_hidden_until_the_primary_decides) {
  primary("SET k v PX 100");
  primary("HSETEX h PX 100 FIELDS 1 f v");
  network.settle();
  primary("PERSIST k");
  primary("HPERSIST h FIELDS 1 f");
  network.advance(1s);
  BOOST_TEST(replica("GET k\r\nHGETALL h\r\nDBSIZE") == "nil [] :3");
  network.settle();
  BOOST_TEST(replica("GET k\r\nHGETALL h") == "'v' ['f' 'v']");
}

BOOST_AUTO_TEST_CASE(what_expires_under_a_script_that_replicates_nothing_is_still_removed) {
  primary("SET k 5 PX 10\r\nHSET h f 5 g 5\r\nHPEXPIRE h 10 FIELDS 1 f");
  network.clock->advance(11ms);
  primary.client.call({"EVAL",
                       "redis.set_repl(redis.REPL_NONE) redis.call('GET', 'k') redis.call('HGET', 'h', 'f') "
                       "redis.call('SET', 'unsent', 1)",
                       "0"});
  primary("INCR k\r\nHINCRBY h f 1");
  network.settle();
  BOOST_TEST(replica("GET k\r\nHGET h f\r\nGET unsent") == "'1' '1' nil");
}

BOOST_AUTO_TEST_CASE(it_evicts_nothing_and_takes_every_write) {
  replica("CONFIG SET maxmemory 1 maxmemory-policy allkeys-random");
  primary("SET a 1");
  network.settle();
  BOOST_TEST(replica("DBSIZE") == ":2");
}

BOOST_AUTO_TEST_CASE(a_pause_holds_the_stream_back) {
  replica("CLIENT PAUSE 1000 WRITE");
  primary("MULTI\r\nINCR n\r\nINCR n\r\nEXEC");
  network.settle();
  BOOST_TEST(replica("GET n") == "nil");
  network.advance(1001ms);
  BOOST_TEST(replica("GET n") == "'2'");
}

BOOST_AUTO_TEST_CASE(it_logs_in_and_keeps_the_password_to_itself) {
  primary("ACL SETUSER copier on >hunter2 +psync +replconf");
  primary("CONFIG SET requirepass other");
  node& late = network.add({{"masteruser", "copier"}, {"masterauth", "wrong"}});
  late("REPLICAOF host 1");
  network.settle();
  BOOST_TEST(late.info("master_link_error").starts_with("the primary answers -WRONGPASS"));
  late("CONFIG SET slowlog-log-slower-than 0");
  late("CONFIG SET masterauth hunter2");
  network.heal();
  BOOST_TEST(late("GET early") == "'1'");
  BOOST_TEST(!late("SLOWLOG GET 100").contains("hunter2"));
}

BOOST_AUTO_TEST_CASE(the_stream_is_subject_to_no_password_or_rule_of_the_replica) {
  for (const std::string_view rule : {"CONFIG SET requirepass secret", "ACL SETUSER default off",
                                      "ACL SETUSER default -@write resetkeys resetchannels"}) {
    BOOST_TEST_CONTEXT(rule) {
      node& guarded = network.add();
      guarded("ACL SETUSER admin on nopass +@all ~*\r\nAUTH admin any");
      guarded(rule);
      guarded("REPLICAOF host 1");
      network.settle();
      primary("MULTI\r\nSET a 1\r\nPUBLISH news hello\r\nEXEC");
      network.settle();
      BOOST_TEST(guarded("GET a") == "'1'");
      guarded("CLIENT KILL USER default");
      primary("DEL a");
      network.settle();
      BOOST_TEST(guarded("GET a") == "nil");
      BOOST_TEST(guarded("CLIENT LIST TYPE master").contains(" user=(superuser) "));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_write_during_a_pause_or_a_failover_reads_no_expired_key_on_either_side) {
  for (const std::string_view hold : {"CLIENT PAUSE 100 WRITE", "FAILOVER"}) {
    BOOST_TEST_CONTEXT(hold) {
      primary("SADD gone a\r\nPEXPIRE gone 10\r\nSADD kept b");
      network.settle();
      network.clock->advance(11ms);
      primary(fmt::format("MULTI\r\n{}\r\nSUNIONSTORE union gone kept\r\nEXEC", hold));
      network.heal();
      BOOST_TEST(primary("SMEMBERS union") == "['b']");
      BOOST_TEST(replica("SMEMBERS union") == "['b']");
    }
  }
}

BOOST_AUTO_TEST_CASE(clients_notice_the_new_role_and_the_new_data) {
  primary("XADD s 1-1 f v");
  primary.client.call({"FUNCTION", "LOAD", "#!lua name=l\nredis.register_function('f', function() end)"});
  node& late = network.add();
  test_client popper{late.server};
  test_client reader{late.server};
  test_client watcher{late.server};
  test_client tracker{late.server};
  popper("BLPOP list 0");
  watcher("WATCH early");
  tracker("HELLO 3\r\nCLIENT TRACKING on\r\nGET early");
  late("REPLICAOF host 1");
  BOOST_TEST(popper.read().starts_with("-UNBLOCKED force unblock"));
  BOOST_TEST(!popper.connected());
  reader("XREAD BLOCK 0 STREAMS s 0");
  network.settle();
  BOOST_TEST(reader.read() == "[['s' [['1-1' ['f' 'v']]]]]");
  BOOST_TEST(watcher("MULTI\r\nEXEC") == "+OK nil");
  BOOST_TEST(tracker.read() == ">['invalidate' nil]");
  BOOST_TEST(late("FUNCTION LIST") == primary("FUNCTION LIST"));
}

BOOST_AUTO_TEST_CASE(a_chain_passes_the_stream_on_in_the_database_that_it_is_in) {
  primary("SELECT 5\r\nSET a 1");
  network.settle();
  node& last = network.add();
  last("REPLICAOF host 2");
  network.settle();
  primary("SET b 2");
  network.settle();
  BOOST_TEST(last("SELECT 5\r\nMGET a b") == "+OK ['1' '2']");
  BOOST_TEST(last.info("master_repl_offset") == primary.info("master_repl_offset"));
}

BOOST_AUTO_TEST_CASE(after_a_promotion_the_others_resume_partially) {
  node& other = network.add();
  other("REPLICAOF host 1");
  primary("SET a 1");
  network.settle();
  replica("REPLICAOF NO ONE");
  replica("SET b 2");
  other("REPLICAOF host 2");
  primary("REPLICAOF host 2");
  network.settle();
  BOOST_TEST(replica.info("sync_partial_ok") == "2");
  BOOST_TEST(primary("GET b") + other("GET b") == "'2''2'");
}

BOOST_AUTO_TEST_CASE(an_old_primary_that_wrote_on_is_synced_fully) {
  replica("REPLICAOF NO ONE");
  replica("SET kept 1");
  primary("MULTI\r\nSET lost 1\r\nREPLICAOF host 2\r\nEXEC");
  network.heal();
  BOOST_TEST(replica.info("sync_full") == "1");
  BOOST_TEST(primary("MGET lost kept") == "[nil '1']");
}

BOOST_AUTO_TEST_CASE(a_replica_with_writes_of_its_own_offers_no_partial_resync_once_promoted) {
  replica("CONFIG SET replica-read-only no\r\nSET local 1\r\nREPLICAOF NO ONE");
  primary("REPLICAOF host 2");
  network.heal();
  BOOST_TEST(primary("GET local") == "'1'");
}

BOOST_AUTO_TEST_CASE(a_copy_that_holds_local_writes_shares_its_history_with_nobody) {
  node& first = network.add();
  node& second = network.add();
  node& third = network.add();
  replica("CONFIG SET replica-read-only no\r\nSET local 1");
  first("REPLICAOF host 2");
  network.settle();
  replica("SET local 2");
  second("REPLICAOF host 2");
  third("REPLICAOF host 2");
  primary("SET a 1");
  network.settle();
  BOOST_TEST(first("MGET a local") == "['1' '1']");

  third("REPLICAOF host 1");
  network.heal();
  BOOST_TEST(third("GET local") == "nil");
  first("REPLICAOF NO ONE");
  second("REPLICAOF host 3");
  primary("REPLICAOF host 3");
  network.heal();
  BOOST_TEST(second("GET local") == "'1'");
  BOOST_TEST(primary("GET local") == "'1'");
}

BOOST_AUTO_TEST_CASE(the_stream_waits_while_the_log_cannot_be_stored) {
  const auto files = std::make_shared<simulated_file_system>();
  node& durable = network.add({}, files);
  durable("REPLICAOF host 1");
  network.settle();
  files->fault = [](file_call, const std::string&) { return std::optional{std::errc::io_error}; };
  for (int write = 0; write < 3; ++write) {
    primary("INCR n");
    network.settle();
  }
  files->fault = nullptr;
  network.heal();
  BOOST_TEST(durable("GET n") == "'3'");
  BOOST_TEST(primary.info("sync_full") == "2");
}

BOOST_AUTO_TEST_CASE(a_write_that_was_never_stored_is_not_acknowledged_once_a_sync_discards_it) {
  for (const file_call failing : {file_call::write, file_call::sync}) {
    const auto files = std::make_shared<simulated_file_system>();
    node& demoted = network.add({{"appendfsync", "always"}}, files);
    files->fault = [failing](file_call made, const std::string&) {
      return made == failing ? std::optional{std::errc::io_error} : std::nullopt;
    };
    test_client writer{demoted.server};
    int discards = 0;
    demoted.server.parts().on_writes_discarded.add([&discards] { ++discards; });
    BOOST_TEST(writer("SET lost 1") == "");
    demoted("REPLICAOF host 1");
    network.settle();
    files->fault = nullptr;
    network.heal();
    BOOST_TEST(writer.read() == "");
    BOOST_TEST(!writer.connected());
    BOOST_TEST(discards == 1);
    BOOST_TEST(test_client{demoted.server}("MGET early lost") == "['1' nil]");
  }
}

BOOST_AUTO_TEST_CASE(failover_swaps_the_roles_and_loses_nothing) {
  test_client writer{primary.server};
  primary("SET a 1");
  BOOST_TEST(primary("FAILOVER TO host 2") == "+OK");
  BOOST_TEST(writer("SET a 2") == "");
  BOOST_TEST(primary.info("master_failover_state") == "waiting-for-sync");
  network.heal();
  BOOST_TEST(writer.read() == "-READONLY You can't write against a read only replica.");
  BOOST_TEST(replica("INCR a") == ":2");
  network.settle();
  BOOST_TEST(primary("GET a") == "'2'");
  BOOST_TEST(replica.info("sync_full") == "0");
}

BOOST_AUTO_TEST_CASE(failover_is_undone_at_its_timeout_or_if_the_target_refuses) {
  primary("SET a 1");
  primary("FAILOVER TIMEOUT 100");
  network.advance(100ms);
  BOOST_TEST(primary("SET a 2") == "+OK");

  replica("ACL SETUSER default -psync");
  primary("FAILOVER");
  network.heal();
  BOOST_TEST(primary("SET a 3") == "+OK");
  network.settle();
  BOOST_TEST(replica("GET a") == "'3'");
}

BOOST_AUTO_TEST_CASE(a_promoted_replica_takes_writes_only_once_its_log_holds_the_new_data) {
  node& durable = network.add({}, std::make_shared<simulated_file_system>());
  durable.server.hold(store::worker_lane::snapshot);
  durable("REPLICAOF host 1");
  network.settle();
  BOOST_TEST(durable("GET early\r\nREPLICAOF NO ONE\r\nSET a 1") == "'1' +OK");
  durable.server.hold(store::worker_lane::snapshot, false);
  network.settle();
  BOOST_TEST(durable.client.read() == "+OK");
}

BOOST_AUTO_TEST_CASE(only_writes_wait_for_the_log_of_the_new_data) {
  node& durable = network.add({}, std::make_shared<simulated_file_system>());
  durable.server.hold(store::worker_lane::snapshot);
  durable("REPLICAOF host 1");
  network.settle();
  BOOST_TEST(durable("SET a 1").starts_with("-READONLY"));
  BOOST_TEST(durable("EVAL \"return redis.call('GET', 'early')\" 0") == "'1'");
  durable("CONFIG SET replica-read-only no");
  BOOST_TEST(durable("EVAL \"return redis.call('SET', 'a', 1)\" 0").starts_with("-MISCONF"));
  test_client writer{durable.server};
  BOOST_TEST(writer("SET a 1") == "");
  // Sentinel's PING follows its PUBLISH on one connection.
  BOOST_TEST(durable("REPLICAOF NO ONE\r\nPUBLISH hello there\r\nPING") == "+OK :0 +PONG");
  durable.server.hold(store::worker_lane::snapshot, false);
  network.settle();
  BOOST_TEST(writer.read() == "+OK");
}

BOOST_AUTO_TEST_CASE(writes_are_refused_while_the_log_of_the_new_data_cannot_be_made) {
  for (const bool is_promoted_first : {true, false}) {
    BOOST_TEST_INFO_SCOPE("promoted first: " << is_promoted_first);
    const auto files = std::make_shared<simulated_file_system>();
    node& durable = network.add({{"appendfsync", "always"}}, files);
    files->fault = [](file_call, const std::string& path) {
      return path.contains(".base.") ? std::optional{std::errc::io_error} : std::nullopt;
    };
    durable.server.hold(store::worker_lane::snapshot, is_promoted_first);
    durable("REPLICAOF host 1");
    network.settle();
    const std::string at_once = durable("REPLICAOF NO ONE\r\nINCR n");
    durable.server.hold(store::worker_lane::snapshot, false);
    network.heal();
    BOOST_TEST((at_once + durable.client.read()).contains("-MISCONF Errors writing to the AOF"));
    BOOST_TEST(durable("EVAL \"return redis.call('INCR', 'n')\" 0").starts_with("-MISCONF"));

    files->fault = nullptr;
    network.advance(60s);
    BOOST_TEST(durable("INCR n") == ":1");
    test_server restarted{{}, files->after_power_cut(1)};
    BOOST_TEST(test_client{restarted}("MGET early n") == "['1' '1']");
  }
}

BOOST_AUTO_TEST_CASE(turning_the_log_off_ends_the_wait_for_it) {
  const auto files = std::make_shared<simulated_file_system>();
  node& durable = network.add({}, files);
  files->fault = [](file_call, const std::string&) { return std::optional{std::errc::io_error}; };
  durable("REPLICAOF host 1");
  network.settle();
  BOOST_TEST(durable("REPLICAOF NO ONE\r\nSET a 1").starts_with("+OK -MISCONF"));
  BOOST_TEST(durable("CONFIG SET appendonly no\r\nSET a 1") == "+OK +OK");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace strandkv::test
