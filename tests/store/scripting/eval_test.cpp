#include <boost/test/unit_test.hpp>

#include "tests/store/scripting/script_fixture.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(eval_commands, script_fixture)

BOOST_AUTO_TEST_CASE(keys_and_arguments_are_split_by_the_count) {
  BOOST_TEST(client("EVAL 'return {KEYS, ARGV}' 1 a b c") == "[['a'] ['b' 'c']]");
  BOOST_TEST(client("EVAL 'return 1' 2 a") == "-ERR Number of keys can't be greater than number of args");
  BOOST_TEST(client("EVAL 'return 1' -1") == "-ERR Number of keys can't be negative");
}

BOOST_AUTO_TEST_CASE(results_become_replies) {
  BOOST_TEST(eval("return {1, false, true, -3.9, 'x', {ok='fine'}, nil, 'cut'}") == "[:1 nil :1 :-3 'x' +fine]");
  BOOST_TEST(eval("return {{double=1.5}, {map={a=1}}, {big_number='1\\n2'}}") == "['1.5' ['a' :1] '1 2']");
  client("HELLO 3");
  BOOST_TEST(eval("return {{double=1.5}, {map={a=1}}, {set={b=true}}, true}") == "[,1.5 %['a' :1] ~['b'] :1]");
  BOOST_TEST(eval("redis.setresp(3) return {true, false}") == "[#t #f]");
}

BOOST_AUTO_TEST_CASE(replies_become_values) {
  client("HSET user name ada");
  BOOST_TEST(eval("return redis.call('GET', 'none') == false") == ":1");
  BOOST_TEST(eval("return redis.call('SET', 'k', 'v').ok") == "'OK'");
  BOOST_TEST(eval("return redis.call('HMGET', 'user', 'age', 'name')") == "[nil 'ada']");
  BOOST_TEST(eval("return redis.call('KEYS', 'u*')") == "['user']");
  BOOST_TEST(eval("redis.setresp(3) return redis.call('HGETALL', 'user').map.name") == "'ada'");
  BOOST_TEST(eval("redis.setresp(3) return redis.call('GET', 'none') == nil") == ":1");
}

BOOST_AUTO_TEST_CASE(numbers_reach_commands_with_all_their_digits) {
  BOOST_TEST(eval("return redis.call('ECHO', 9007194959773698)") == "'9007194959773698'");
  BOOST_TEST(eval("return redis.call('ECHO', 0.1)") == "'0.1'");
}

BOOST_AUTO_TEST_CASE(a_command_takes_as_many_arguments_as_unpack_gives) {
  BOOST_TEST(eval("local t = {} for i = 1, 7999 do t[i] = 'e' .. i end return redis.call('RPUSH', 'l', unpack(t))") ==
             ":7999");
  BOOST_TEST(client("LINDEX l -1") == "'e7999'");
}

BOOST_AUTO_TEST_CASE(an_error_names_the_script_and_the_line_even_of_a_tail_call) {
  const std::string source = "local unused = ')'\nreturn redis.call('INCR', ('a'), --[[ ) ]] 'b')";
  const std::string digest = client.call({"SCRIPT", "LOAD", source}).substr(1, 40);
  BOOST_TEST(client.call({"EVALSHA", digest, "0"}) ==
             "-ERR Wrong number of args calling Redis command from script script: " + digest + ", on @user_script:2.");
}

BOOST_AUTO_TEST_CASE(an_unknown_escape_loses_its_backslash_as_in_lua_51) {
  BOOST_TEST(eval(R"(return {'\.\x41\\.\'', [[\.]], "return error(\65)!"} -- ')") ==
             R"(['.x41\.'' '\.' 'return error(A)!'])");
}

BOOST_AUTO_TEST_CASE(errors_of_commands_can_be_caught) {
  BOOST_TEST(eval("return redis.pcall('nope').err") == "'ERR Unknown Redis command called from script'");
  BOOST_TEST(eval("return {pcall(redis.call, 'MULTI')}") ==
             "[nil 'ERR This Redis command is not allowed from script']");
  BOOST_TEST(eval("return {redis.error_reply('plain'), redis.error_reply('-CODE text')}") == "[-ERR plain -CODE text]");
}

BOOST_AUTO_TEST_CASE(a_command_error_that_ends_the_script_is_counted_once) {
  eval("return redis.call('SELECT', 99)");
  BOOST_TEST(info_has("total_error_replies:1\r\n"));
  BOOST_TEST(server.parts().commands.find_named("eval")->statistics.failed_calls == 1U);
}

BOOST_AUTO_TEST_CASE(select_does_not_outlast_the_script) {
  eval("redis.call('SELECT', 1) redis.call('SET', 'k', 'v') error('stop')");
  BOOST_TEST(client("EXISTS k") == ":0");
  client("SELECT 1");
  BOOST_TEST(client("EXISTS k") == ":1");
}

BOOST_AUTO_TEST_CASE(the_log_gets_the_effects_as_one_transaction) {
  server.effects();
  eval("redis.call('SET', 'a', 1) redis.call('GET', 'a') redis.call('SET', 'b', 2)");
  BOOST_TEST(server.effects() == "['MULTI'] ['SET' 'a' '1'] ['SET' 'b' '2'] ['EXEC']");
  eval("redis.set_repl(redis.REPL_NONE) redis.call('SET', 'a', 3)");
  eval("redis.call('SET', 'b', 4)");
  BOOST_TEST(server.effects() == "['SET' 'b' '4']");
}

BOOST_AUTO_TEST_CASE(a_blocked_client_is_served_after_the_script) {
  test_client waiter{server};
  waiter("BRPOP jobs 0");
  BOOST_TEST(eval("redis.call('LPUSH', 'jobs', 'j') return redis.call('LLEN', 'jobs')") == ":1");
  BOOST_TEST(waiter.read() == "['jobs' 'j']");
}

BOOST_AUTO_TEST_CASE(read_only_scripts_may_not_write) {
  const std::string refusal = "-ERR Write commands are not allowed from read-only scripts.";
  BOOST_TEST(client.call({"EVAL_RO", "return redis.pcall('DEL', 'k')", "0"}) == refusal);
  BOOST_TEST(eval("#!lua flags=no-writes\nreturn redis.call('PUBLISH', 'c', 'm')") == refusal);
  BOOST_TEST(client.call({"EVAL_RO", "#!lua\nreturn 1", "0"}) ==
             "-ERR Can not execute a script with write flag using *_ro command.");
}

BOOST_AUTO_TEST_CASE(gates_see_the_flags_that_a_script_declares) {
  using flag = store::command_flag;
  struct recorder : store::command_gate {
    explicit recorder(store::dispatcher& dispatch) : calls{dispatch} {}
    store::verdict check(const store::call& incoming) override {
      const flag flags = calls.flags_of(incoming);
      seen += std::string{incoming.target.spec.name} + (has(flags, flag::write) ? "+write" : "") +
              (has(flags, flag::denyoom) ? "+denyoom" : "") + (has(flags, flag::stale) ? "+stale " : " ");
      return store::verdict::proceed();
    }
    store::dispatcher& calls;
    std::string seen;
  } gate{server.parts().calls};
  server.parts().calls.set_gate(store::gate_rank::memory, gate, true);

  eval("redis.call('INCR', 'a') redis.call('INCR', 'a')");
  BOOST_TEST(std::exchange(gate.seen, {}) == "eval incr+write+denyoom incr+write ");
  eval("#!lua\nredis.call('INCR', 'a')");
  BOOST_TEST(std::exchange(gate.seen, {}) == "eval+write+denyoom incr+write ");
  eval("#!lua flags=allow-oom\n");
  eval("#!lua flags=no-writes,allow-stale\n");
  BOOST_TEST(gate.seen == "eval+write eval+stale ");
  server.parts().calls.set_gate(store::gate_rank::memory, gate, false);
}

BOOST_AUTO_TEST_CASE(the_cache_keeps_loaded_scripts_and_the_500_last_used) {
  const std::string loaded = client("SCRIPT LOAD 'return 0'").substr(1, 40);
  const std::string one = "e0e1f9fabfc9d4800c877a703b823ac0578ff8db";
  const std::string two = "7f923f79fe76194c868d7e1d0820de36700eb649";
  for (int number = 1; number <= 500; ++number) eval("return " + std::to_string(number));
  BOOST_TEST(client.call({"EVALSHA", store::to_upper(one), "0"}) == ":1");
  eval("return 501");
  BOOST_TEST(client.call({"SCRIPT", "EXISTS", loaded, one, two}) == "[:1 :1 :0]");
  BOOST_TEST(client("SCRIPT FLUSH") == "+OK");
  BOOST_TEST(client.call({"EVALSHA", loaded, "0"}) == "-NOSCRIPT No matching script. Please use EVAL.");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
