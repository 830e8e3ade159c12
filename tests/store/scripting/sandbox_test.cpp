#include <boost/test/unit_test.hpp>

#include "tests/store/scripting/script_fixture.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(sandbox, script_fixture)

BOOST_AUTO_TEST_CASE(nothing_reaches_the_machine) {
  for (const std::string name : {"io", "require", "package", "dofile", "loadfile", "print", "debug", "jit", "ffi",
                                 "getfenv", "setfenv", "newproxy", "module"}) {
    BOOST_TEST(failure_of(name) == "Script attempted to access nonexistent global variable '" + name + "'");
  }
  BOOST_TEST(eval("local names = {} for name in pairs(os) do names[#names + 1] = name end return names") ==
             "['clock']");
  BOOST_TEST(eval("return loadstring(string.dump(function() end)) == nil") == ":1");
  BOOST_TEST(eval("local code = string.dump(function() end) "
                  "return load(function() local piece = code code = nil return piece end) == nil") == ":1");
  BOOST_TEST(eval("return (pcall(function(one) return one + one end, 1LL))") == "nil");
}

BOOST_AUTO_TEST_CASE(globals_and_libraries_are_read_only) {
  for (const char* const attempt :
       {"x = 1", "redis = 1", "redis.call = 1", "string.len = 1", "rawset(_G, 'x', 1)", "table.insert(math, 1)",
        "setmetatable(cjson, {})", "getmetatable('').__index.len = 1", "getmetatable(_G).__index = {}",
        "loadstring('x = 1')()", "coroutine.wrap(function() x = 1 end)()", "select(2, pairs(bit)).x = 1"}) {
    BOOST_TEST(eval(attempt).ends_with("Attempt to modify a readonly table"), attempt);
  }
  BOOST_TEST(eval("return {rawget(_G, 'redis') == redis, rawget(_G, 'x') == nil, (next(os))}") == "[:1 :1 'clock']");
}

BOOST_AUTO_TEST_CASE(a_script_leaves_no_state) {
  const std::string seeded = eval("math.randomseed(10) return tostring(math.random())");
  BOOST_TEST(seeded == "'0.87885112309775'");
  eval("math.randomseed(10) cjson.encode_max_depth(1) redis.setresp(3) KEYS[1] = 'left'");
  BOOST_TEST(eval("return tostring(math.random())") != seeded);
  BOOST_TEST(eval("return {cjson.encode_max_depth(), redis.call('GET', 'none') == false, #KEYS}") == "[:1000 :1 :0]");
}

BOOST_AUTO_TEST_CASE(endless_recursion_is_an_error) {
  for (const char* const source :
       {"local function f() return 1 + f() end f()", "local function f() string.gsub('a', 'a', f) end f()",
        "local function f() coroutine.wrap(f)() end f()", "tostring(setmetatable({}, {__tostring = tostring}))",
        "local function f() assert(pcall(f)) end f()",
        "local function f() table.sort({1, 2}, function() f() end) end f()"}) {
    BOOST_TEST(eval(source).ends_with("stack overflow"), source);
  }
  BOOST_TEST(eval("return 1") == ":1");
}

BOOST_AUTO_TEST_CASE(the_memory_limit_is_an_error_that_leaves_room_for_the_next_script) {
  client("CONFIG SET script-memory-limit 2mb");
  client("SETRANGE big 3000000 x");
  for (const char* const source :
       {"local t = {} for i = 1, 1e9 do t[i] = {} end", "return ('x'):rep(1e7)", "redis.call('GET', 'big')",
        "local t = {} for i = 1, 60 do t = {t, t} end cjson.encode(t)",
        "local t = {} for i = 1, 9 do t[i] = t end cmsgpack.pack(t)"}) {
    BOOST_TEST(eval(source).ends_with("not enough memory"), source);
    BOOST_TEST(eval("return #('x'):rep(200000)") == ":200000");
  }
  BOOST_TEST(client.call({"EVAL", "return 1", "0", std::string(3'000'000, 'x')}) ==
             "-ERR The script's arguments do not fit in script-memory-limit");
}

BOOST_AUTO_TEST_CASE(garbage_does_not_count_against_a_lowered_limit) {
  eval("local t = {} for i = 1, 50000 do t[i] = 'string ' .. i end return #table.concat(t)");
  client("CONFIG SET script-memory-limit 1mb");
  BOOST_TEST(eval("return 1") == ":1");
}

BOOST_AUTO_TEST_CASE(a_result_that_holds_itself_ends) {
  client("CONFIG SET script-memory-limit 1mb");
  const auto raw_reply = [&](const std::string& source) {
    client.send("EVAL '" + source + "' 0\r\n");
    return client.read_bytes();
  };
  BOOST_TEST(raw_reply("local t = {} t[1] = t t[2] = t return t").ends_with("-ERR reached lua stack limit\r\n"));
  BOOST_TEST(raw_reply("local t = {} for i = 1, 60 do t = {t, t} end return t")
                 .ends_with("-ERR reply exceeds script-memory-limit\r\n"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
