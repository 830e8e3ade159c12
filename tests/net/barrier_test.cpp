#include <boost/test/unit_test.hpp>
#include <strandkv/error.hpp>

#include "app/embedding/local_clients.hpp"
#include "store/persistence/files/native_file_system.hpp"
#include "tests/app/scratch_folder.hpp"
#include "tests/net/running_reactor.hpp"

namespace strandkv::test {

struct with_synced_log {
  /// Syncs run on the log's worker, so they wait behind this job until `let_sync`.
  void hold_syncs() {
    server.on_strand([held = let_sync.get_future().share()](net::reactor& running) {
      running.engine().parts().host.run_in_background(store::worker_lane::log, [held] { held.wait(); }, {});
    });
  }
  void take_many_turns() {
    int turns = 0;
    server.wait_until([&turns](store::core& /*parts*/) { return ++turns == 200; });
  }

  scratch_folder folder;
  running_reactor server{{{"dir", app::to_utf8(folder.path())}, {"appendfsync", "always"}},
                         {.files = store::native_file_system()}};
  asio::io_context io;
  socket_client writer{io, server};
  std::promise<void> let_sync;
};

/// `writer` has set a key whose sync is held back, while an earlier reply to it is still being written.
struct with_unsynced_write : with_synced_log {
  with_unsynced_write() {
    writer("CONFIG SET notify-keyspace-events K$");
    subscriber("SUBSCRIBE __keyspace@0__:name");

    // This reply is too big for the kernel's buffers.
    BOOST_TEST_REQUIRE(writer("SETRANGE big 14000000 x") == ":14000001");
    writer.send("GET big\r\n");
    server.wait_until([](store::core& parts) { return parts.sessions.find(1)->buffers().bytes_sent > 1000; });

    hold_syncs();
    writer.send("SET name alice\r\n");
    server.wait_until([](store::core& parts) { return parts.keys[0].size() == 2; });
  }

  void take_big_reply() {
    BOOST_TEST(writer.read().size() == 14'000'003U);
    take_many_turns();
  }

  socket_client reader{io, server};
  socket_client subscriber{io, server};
};

struct promised_call final : detail::operation {
  using operation::operation;
  void deliver(detail::operation_ptr /*self*/) override { outcome.set_value(error); }

  std::promise<net::error_code> outcome;
};

/// A base of its own, as the clients must outlive the server.
struct holding_local_clients {
  std::shared_ptr<app::local_clients> clients;
};

struct with_local_clients : holding_local_clients, with_synced_log {
  with_local_clients() {
    BOOST_TEST_REQUIRE(writer("DBSIZE") == ":0");
    server.on_strand([this](net::reactor& running) {
      clients = std::make_shared<app::local_clients>(running);
      clients->start_serving();
    });
  }
};

BOOST_FIXTURE_TEST_SUITE(durability_barrier, with_unsynced_write)

BOOST_AUTO_TEST_CASE(nobody_learns_of_a_write_before_its_sync) {
  reader.send("GET name\r\n");
  server.wait_until([](store::core& parts) { return parts.sessions.find(2)->commands_run == 1; });

  take_big_reply();
  BOOST_TEST(!writer.has_input());
  BOOST_TEST(!reader.has_input());
  BOOST_TEST(!subscriber.has_input());

  let_sync.set_value();
  BOOST_TEST(writer.read() == "+OK");
  BOOST_TEST(reader.read() == "'alice'");
  BOOST_TEST(subscriber.read() == "['message' '__keyspace@0__:name' 'set']");
}

BOOST_AUTO_TEST_CASE(a_reply_during_a_stall_takes_no_earlier_one_along) {
  // The log stalls one flush from now, when the write has surely been given its barrier.
  server.on_strand([](net::reactor& running) {
    store::core& parts = running.engine().parts();
    parts.schedule.before_replies.add(
        [&parts, stalled = false]() mutable { parts.effects.set_stalled(std::exchange(stalled, true)); });
  });
  server.wait_until([](store::core& parts) { return parts.effects.barrier() < parts.effects.end_offset(); });
  writer.send("ECHO later\r\n");
  server.wait_until([](store::core& parts) { return parts.sessions.find(1)->commands_run == 5; });

  take_big_reply();
  BOOST_TEST(!writer.has_input());

  let_sync.set_value();
  BOOST_TEST(writer.read() == "+OK");
  BOOST_TEST(writer.read() == "'later'");
}

BOOST_FIXTURE_TEST_CASE(an_in_process_call_fails_if_its_write_is_discarded, with_local_clients) {
  hold_syncs();
  const auto call = std::make_shared<promised_call>(detail::destination{}, request{"SET", "name", "alice"});
  std::future<net::error_code> outcome = call->outcome.get_future();
  app::courier::send({clients, &clients->calls()}, call);
  server.wait_until([](store::core& parts) { return parts.keys[0].size() == 1; });
  take_many_turns();
  server.on_strand([](net::reactor& running) { running.engine().parts().on_writes_discarded(); });
  let_sync.set_value();
  BOOST_TEST(outcome.get() == make_error_code(errc::session_closed));
  server.on_strand([this](net::reactor& /*running*/) { clients->stop(); });
}

BOOST_FIXTURE_TEST_CASE(a_client_that_starts_to_pipeline_during_a_sync_is_served_in_order, with_synced_log) {
  for (int request = 0; request < 20; ++request) writer("PING");
  hold_syncs();
  writer.send("SET name alice\r\n");
  server.wait_until([](store::core& parts) { return parts.keys[0].size() == 1; });
  take_many_turns();
  writer.send("SET name bob\r\nGET name\r\n");
  take_many_turns();
  // So far it has sent one request at a time, so it is not read from until its reply has left.
  server.wait_until([](store::core& parts) { return parts.sessions.find(1)->commands_run == 21; });
  BOOST_TEST(!writer.has_input());

  let_sync.set_value();
  BOOST_TEST(writer.read() == "+OK");
  BOOST_TEST(writer.read() == "+OK");
  BOOST_TEST(writer.read() == "'bob'");
}

BOOST_FIXTURE_TEST_CASE(a_client_that_pipelines_is_read_from_during_a_sync, with_synced_log) {
  for (int request = 0; request < 20; ++request) writer("PING");
  hold_syncs();
  writer.send("SET a 1\r\nSET b 2\r\n");
  server.wait_until([](store::core& parts) { return parts.keys[0].size() == 2; });
  writer.send("SET c 3\r\n");
  server.wait_until([](store::core& parts) { return parts.keys[0].size() == 3; });
  BOOST_TEST(!writer.has_input());

  let_sync.set_value();
  for (int reply = 0; reply < 3; ++reply) BOOST_TEST(writer.read() == "+OK");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
