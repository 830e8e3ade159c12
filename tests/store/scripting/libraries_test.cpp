#include <boost/test/unit_test.hpp>

#include "tests/store/scripting/script_fixture.hpp"

namespace strandkv::test {

BOOST_FIXTURE_TEST_SUITE(lua_libraries, script_fixture)

BOOST_AUTO_TEST_CASE(json_is_encoded_with_sorted_keys) {
  BOOST_TEST(eval(R"(return cjson.encode({c = {}, a = {1, 2.5, cjson.null, true}, b = 'x/\0\n', [7] = 2^53}))") ==
             R"('{"7":9.007199254741e+15,"a":[1,2.5,null,true],"b":"x\/\u0000\n","c":{}}')");
  BOOST_TEST(eval("return cjson.encode({[1] = 1, [3] = 3})") == "'[1,null,3]'");
  BOOST_TEST(failure_of("cjson.encode({[1] = 1, [20] = 2})") == "Cannot serialise table: excessively sparse array");
  BOOST_TEST(failure_of("cjson.encode(0/0)") == "Cannot serialise number: must not be NaN or Inf");
}

BOOST_AUTO_TEST_CASE(json_is_decoded_as_leniently_as_in_redis) {
  BOOST_TEST(eval("return cjson.decode(' [0x10, +1, 1e2, {}] ')") == "[:16 :1 :100 []]");
  BOOST_TEST(hex_of(R"(cjson.decode('"\255\\ud83d\\ude00\\u00e9"'))") == "'fff09f9880c3a9'");
  BOOST_TEST(failure_of("cjson.decode('[1,]')") == "Expected value but found T_ARR_END at character 4");
  BOOST_TEST(failure_of("cjson.decode(('['):rep(1001))") ==
             "Found too many nested data structures (1001) at character 1001");
}

BOOST_AUTO_TEST_CASE(messagepack_uses_the_narrowest_form) {
  BOOST_TEST(hex_of("cmsgpack.pack(127, 128, 256, -32, -33, -129, 2^32)") ==
             "'7fcc80cd0100e0d0dfd1ff7fcf0000000100000000'");
  BOOST_TEST(hex_of("cmsgpack.pack(1.5, 0.1, 'a', {}, {[2] = true}, nil)") ==
             "'ca3fc00000cb3fb999999999999aa161908102c3c0'");
  BOOST_TEST(eval(R"(return {cmsgpack.unpack_one('\1\2\3', 1)})") == "[:2 :2]");
  BOOST_TEST(failure_of(R"(cmsgpack.unpack('\221\255\255\255\255'))") == "Missing bytes in input.");
}

BOOST_AUTO_TEST_CASE(random_values_survive_both_encodings) {
  BOOST_TEST(eval(R"(
    local function text()
      local bytes = {}
      for i = 1, math.random(0, 40) do bytes[i] = math.random(0, 255) end
      return string.char(unpack(bytes))
    end
    local function value(depth)
      local kind = math.random(depth < 3 and 5 or 3)
      if kind == 1 then return math.random(-1e9, 1e9) / 2 ^ math.random(0, 3) end
      if kind == 2 then return text() end
      if kind == 3 then return math.random(2) == 1 end
      local items = {}
      for i = 1, math.random(0, 18 - 6 * depth) do items[kind == 4 and i or text()] = value(depth + 1) end
      return items
    end
    local function equal(a, b)
      if type(a) ~= 'table' or type(b) ~= 'table' then return a == b end
      for key in pairs(a) do if not equal(a[key], b[key]) then return false end end
      for key in pairs(b) do if a[key] == nil then return false end end
      return true
    end
    math.randomseed(1)
    for round = 1, 300 do
      local original = value(0)
      assert(equal(original, cjson.decode(cjson.encode(original))), 'json ' .. round)
      assert(equal(original, cmsgpack.unpack(cmsgpack.pack(original))), 'messagepack ' .. round)
    end
    return 'same')") == "'same'");
}

BOOST_AUTO_TEST_CASE(struct_packs_and_unpacks) {
  BOOST_TEST(hex_of("struct.pack('>bHi3<!4Ixc2s', -1, 2, -5, 6, 'abc', 'd')") ==
             "'ff0002fffffb0000060000000061626400'");
  BOOST_TEST(eval(R"(return {struct.unpack('bc0s>i3I2', '\2abcd\0\255\255\254\1\2')})") == "['ab' 'cd' :-2 :258 :12]");
  BOOST_TEST(eval("return struct.size('!bd')") == ":16");
  BOOST_TEST(failure_of("struct.unpack('b', 'a', -1)") == "bad argument #2 to 'unpack' (data string too short)");
}

BOOST_AUTO_TEST_CASE(bit_has_32_bits) {
  BOOST_TEST(eval("return {bit.tohex(65535, -2147483648), bit.tohex(-1, 20), bit.bxor(1, 2)}") ==
             "['0000FFFF' 'ffffffff' :3]");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
