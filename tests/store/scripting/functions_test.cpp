#include <boost/test/unit_test.hpp>

#include "tests/store/scripting/script_fixture.hpp"
#include "tests/support/simulated_file_system.hpp"

namespace strandkv::test {

namespace {

std::string returning(const std::string& function, const std::string& result) {
  return "redis.register_function('" + function + "', function(keys, args) return " + result + " end) ";
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(function_commands, script_fixture)

BOOST_AUTO_TEST_CASE(a_function_is_called_by_its_name_in_any_case) {
  BOOST_TEST(load("lib", returning("Echo", "{keys, args}")) == "'lib'");
  BOOST_TEST(client("FCALL ECHO 1 k v") == "[['k'] ['v']]");
  BOOST_TEST(client("FCALL_RO echo 0") == "-ERR Can not execute a script with write flag using *_ro command.");
  BOOST_TEST(client("FUNCTION DELETE lib") == "+OK");
  BOOST_TEST(client("FCALL echo 0") == "-ERR Function not found");
}

BOOST_AUTO_TEST_CASE(list_shows_what_was_registered) {
  load("lib",
       "redis.register_function{function_name='f', callback=function() end, flags={'no-writes'}, description='d'}");
  BOOST_TEST(
      client("FUNCTION LIST LIBRARYNAME L*") ==
      "[['library_name' 'lib' 'engine' 'LUA' 'functions' [['name' 'f' 'description' 'd' 'flags' [+no-writes]]]]]");
  BOOST_TEST(client("FUNCTION LIST LIBRARYNAME other") == "[]");
}

BOOST_AUTO_TEST_CASE(a_library_that_is_refused_changes_nothing) {
  load("first", returning("f", "1"));
  load("second", returning("g", "2"));
  server.effects();
  BOOST_TEST(load("second", returning("g", "3") + returning("F", "3")) == "-ERR Function F already exists");
  BOOST_TEST(load("second", "") == "-ERR No functions registered");
  BOOST_TEST(load("second", returning("g", "3") + "redis.call('PING')") ==
             "-ERR Error registering functions: ERR user_function:2: Script attempted to access nonexistent global "
             "variable 'call'");
  BOOST_TEST(client("FCALL g 0") == ":2");
  BOOST_TEST(server.effects() == "");
}

BOOST_AUTO_TEST_CASE(a_library_that_never_ends_is_stopped) {
  BOOST_TEST(load("lib", "while true do end") == "-ERR Error registering functions: ERR FUNCTION LOAD timeout");
}

BOOST_AUTO_TEST_CASE(restore_follows_its_policy) {
  load("dumped", returning("f", "'old'"));
  const std::string payload = client.ask("FUNCTION DUMP").text;
  load("dumped", returning("f", "'new'"));
  load("other", returning("g", "1"));
  BOOST_TEST(client.call({"FUNCTION", "RESTORE", payload}) == "-ERR Library dumped already exists");
  BOOST_TEST(client.call({"FUNCTION", "RESTORE", payload + "x", "FLUSH"}) ==
             "-ERR DUMP payload version or checksum are wrong");
  BOOST_TEST(client.call({"FUNCTION", "RESTORE", payload, "REPLACE"}) == "+OK");
  BOOST_TEST(client("FCALL f 0") == "'old'");
  BOOST_TEST(client("FCALL g 0") == ":1");
  BOOST_TEST(client.call({"FUNCTION", "RESTORE", payload, "FLUSH"}) == "+OK");
  BOOST_TEST(client("FCALL g 0") == "-ERR Function not found");
}

BOOST_AUTO_TEST_CASE(changes_to_libraries_are_logged_but_calls_only_by_their_effects) {
  server.effects();
  const std::string code = returning("f", "redis.call('SET', 'k', 1)");
  load("lib", code);
  client("FCALL f 0");
  client("FUNCTION FLUSH");
  BOOST_TEST(server.effects() ==
             "['FUNCTION' 'LOAD' 'REPLACE' '#!lua name=lib\n" + code + "'] ['SET' 'k' '1'] ['FUNCTION' 'FLUSH']");
}

BOOST_AUTO_TEST_CASE(a_reload_replaces_a_library_only_if_it_flushes_or_merges) {
  test_server saving{{{"enable-debug-command", "yes"}, {"save", ""}}, std::make_shared<simulated_file_system>()};
  test_client other{saving};
  BOOST_TEST(other.call({"FUNCTION", "LOAD", "#!lua name=lib\n" + returning("f", "1")}) == "'lib'");
  BOOST_TEST(other("DEBUG RELOAD NOFLUSH").starts_with("-ERR Error trying to load the RDB"));
  BOOST_TEST(other("DEBUG RELOAD NOFLUSH MERGE") == "+OK");
  BOOST_TEST(other("DEBUG RELOAD") == "+OK");
  BOOST_TEST(other("FCALL f 0") == ":1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
