#include "tests/app/scratch_folder.hpp"
#include "tests/integration/embedded.hpp"

namespace strandkv::test {
namespace {

/// MOVE.ONE from to
command move_one() {
  return {.name = "Move.One", .arity = 3, .keys = {.first = 1, .last = 2}, .handler = [](invocation& run) {
            const reply left = run.call("DECR", run.words()[1]);
            return reply::array({left, run.call("INCR", run.words()[2])});
          }};
}

/// Calls the command that its arguments spell.
command relay(std::string name, command_access access) {
  return {.name = std::move(name), .arity = -2, .access = access, .handler = [](invocation& run) {
            return run.call(run.words()[1], run.words().subspan(2));
          }};
}

BOOST_FIXTURE_TEST_SUITE(host_commands, embedded)

BOOST_AUTO_TEST_CASE(they_are_dispatched_like_built_in_ones) {
  start({.commands = {move_one()}});
  BOOST_TEST(ask({"MOVE.ONE", "a", "b"}) == "[-1 1]");
  BOOST_TEST(ask({"move.one", "a"}) == "ERR wrong number of arguments for 'move.one' command");
  BOOST_TEST(ask({"COMMAND", "GETKEYS", "move.one", "a", "b"}) == "[a b]");
  BOOST_TEST(ask(request{}.push("MULTI").push("move.one", "a", "b").push("EXEC")) == "[OK QUEUED [[-2 2]]]");
  if (ask({"EVAL", "return 1", 0}) != "1") return;  // Built without scripting.
  BOOST_TEST(ask({"EVAL", "return redis.call('move.one', 'a', 'b')", 0}) == "[-3 3]");
}

BOOST_AUTO_TEST_CASE(failures_become_error_replies) {
  const auto throwing = [](invocation& /*run*/) -> reply { throw std::runtime_error{"no luck"}; };
  start({.commands = {move_one(), {.name = "throw", .handler = throwing}}});
  BOOST_TEST(ask({"throw"}) == "ERR no luck");
  ask({"LPUSH", "list", "x"});
  BOOST_TEST((await(begin({"move.one", "list", "b"}))->error == reply_error::wrong_type));
}

BOOST_AUTO_TEST_CASE(nested_calls_are_checked) {
  start({.commands = {relay("do", command_access::write), relay("look", command_access::read)}});
  BOOST_TEST(ask({"look", "SET", "k", "v"}) == "ERR 'look' may not call 'set'");
  BOOST_TEST(ask({"do", "MULTI"}) == "ERR 'do' may not call 'multi'");
  BOOST_TEST(ask({"do", "nope"}) == "ERR unknown command 'nope'");
  BOOST_TEST(ask({"do", "GET"}) == "ERR wrong number of arguments for 'get' command");
  BOOST_TEST(ask({"do", "BLPOP", "none", 0}) == "null");
  BOOST_TEST(ask(request{}.push("SET", "k", "v").push("do", "SELECT", 1).push("look", "GET", "k")) == "[OK OK v]");

  ask({"ACL", "SETUSER", "guest", "on", ">secret", "+do", "+get", "~open:*"});
  session guest{*kv};
  BOOST_TEST(ask(guest, {"AUTH", "guest", "secret"}) == "OK");
  BOOST_TEST(ask(guest, {"do", "GET", "open:k"}) == "null");
  BOOST_TEST(ask(guest, {"do", "GET", "k"}).starts_with("NOPERM"));
  BOOST_TEST(ask(guest, {"look", "GET", "open:k"}).starts_with("NOPERM"));
}

BOOST_AUTO_TEST_CASE(a_server_without_them_can_load_their_log) {
  const scratch_folder folder;
  start({.folder = folder.path(), .commands = {move_one()}});
  ask({"move.one", "a", "b"});
  stop();
  start({.folder = folder.path()});
  BOOST_TEST(ask({"MGET", "a", "b"}) == "[-1 1]");
  stop();
}

BOOST_AUTO_TEST_CASE(a_bad_declaration_fails_the_run) {
  start({.commands = {relay("GET", command_access::read)}});
  io.run();
  BOOST_TEST((ended.value() == errc::bad_setting));
  BOOST_TEST(kv->failure() == "options::commands, 'get': the name is taken");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace strandkv::test
