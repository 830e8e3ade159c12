#include <boost/test/unit_test.hpp>

#include "tests/store/scripting/script_fixture.hpp"

namespace strandkv::test {

constexpr const char* busy = "-BUSY Redis is busy running a script. You can only call SCRIPT KILL or SHUTDOWN NOSAVE.";

struct busy_fixture : script_fixture {
  busy_fixture() {
    client("CONFIG SET busy-reply-threshold 1");
    client("DEBUG SET-DISABLE-DENY-SCRIPTS 1");
  }

  /// Lua that runs until `let_go` is called.
  const std::string wait = " repeat until redis.call('CLIENT', 'LIST'):find('name=go') ";

  std::string let_go() {
    other("HELLO 2 SETNAME go");
    while (server.parts().calls.is_suspended()) server.flush();
    server.settle();
    return client.read();
  }

  test_client other{server};
};

BOOST_FIXTURE_TEST_SUITE(busy_scripts, busy_fixture)

BOOST_AUTO_TEST_CASE(kill_ends_a_script_wherever_it_loops) {
  for (const char* const source :
       {"while true do end", "while true do pcall(function() while true do end end) end",
        "local function spin() while true do end end while true do xpcall(spin, spin) end",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "while true do load(function() while true do end end) end",
        "table.sort({1, 2}, function() while true do end end)", "('a'):gsub('a', function() while true do end end)"}) {
    BOOST_TEST_CONTEXT(source) {
      BOOST_TEST_REQUIRE(eval(source) == "");
      BOOST_TEST(other("GET k") == busy);
      BOOST_TEST(other("FUNCTION KILL") == busy);
      BOOST_TEST(other("SCRIPT KILL") == "+OK");
      BOOST_TEST(client.read().starts_with("-ERR Script killed by user with SCRIPT KILL... script: "));
      BOOST_TEST(other("SCRIPT KILL") == "-NOTBUSY No scripts in execution right now.");
    }
  }
}

BOOST_AUTO_TEST_CASE(function_stats_names_the_running_call_whatever_its_client_sends_meanwhile) {
  load("lib", "redis.register_function('spin', function() while true do end end)");
  client("FCALL spin 1 key");
  client.call({"ECHO", std::string(5000, 'x')});
  BOOST_TEST(
      other("FUNCTION STATS").starts_with("['running_script' ['name' 'spin' 'command' ['FCALL' 'spin' '1' 'key']"));
  BOOST_TEST(other("FUNCTION KILL") == "+OK");
  BOOST_TEST(client.read().ends_with("on @user_function:2. '" + std::string(5000, 'x') + "'"));
}

BOOST_AUTO_TEST_CASE(a_script_that_has_written_is_told_and_logged_only_once_it_ends) {
  test_client waiter{server};
  test_client listener{server};
  waiter("BLPOP list 0");
  listener("SUBSCRIBE news");
  server.effects();
  eval("redis.call('LPUSH', 'list', 'a') redis.call('PUBLISH', 'news', 'm')" + wait +
       "return redis.call('LPUSH', 'list', 'b')");
  BOOST_TEST(other("SCRIPT KILL").starts_with("-UNKILLABLE"));
  BOOST_TEST(server.effects() == "");
  BOOST_TEST(waiter.read() + listener.read() == "");

  BOOST_TEST(let_go() == ":2");
  BOOST_TEST(waiter.read() == "['list' 'b']");
  BOOST_TEST(listener.read() == "['message' 'news' 'm']");
  BOOST_TEST(server.effects().starts_with("['MULTI'] ['LPUSH' 'list' 'a'] ['LPUSH' 'list' 'b'] ['EXEC']"));
}

BOOST_AUTO_TEST_CASE(time_stands_still_for_a_suspended_script) {
  client("SET lease held PX 100");
  eval(wait + "return redis.call('PTTL', 'lease')");
  server.advance(std::chrono::milliseconds{1000});
  BOOST_TEST(other("WATCH lease") == "+OK");
  BOOST_TEST(let_go() == ":100");
  BOOST_TEST(client("EXISTS lease") == ":0");
}

BOOST_AUTO_TEST_CASE(a_transaction_is_suspended_with_its_script) {
  server.effects();
  client("MULTI");
  client("SET a 1");
  eval(wait + "return 'done'");
  client("SET b 2");
  BOOST_TEST(client("EXEC") == "");
  BOOST_TEST(client("GET b") == "");
  BOOST_TEST(other("GET a") == busy);
  BOOST_TEST(let_go() == "[+OK 'done' +OK] '2'");
  BOOST_TEST(server.effects() == "['MULTI'] ['SET' 'a' '1'] ['SET' 'b' '2'] ['EXEC']");
}

BOOST_AUTO_TEST_CASE(another_client_can_drop_its_own_queued_script) {
  other("MULTI");
  other("EVAL 'return 1' 0");
  eval(wait + "return 'done'");
  BOOST_TEST(other("DISCARD") == "+OK");
  BOOST_TEST(let_go() == "'done'");
}

BOOST_AUTO_TEST_CASE(a_stop_logs_and_tells_nothing_of_a_half_run_transaction) {
  server.effects();
  client("MULTI");
  client("SET a 1");
  eval("redis.call('SET', 'b', 2) while true do end");
  client("SET c 3");
  client("EXEC");
  BOOST_TEST(server.engine.request_shutdown().has_value());
  server.engine.close();
  BOOST_TEST(!server.parts().calls.is_suspended());
  BOOST_TEST(server.effects() == "");
  BOOST_TEST(client.read() == "");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
