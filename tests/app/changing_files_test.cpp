#include <boost/test/unit_test.hpp>

#include "app/settings/formats.hpp"

namespace strandkv::test {
namespace {

using app::change_conf;
using app::change_json;

constexpr store::setting_spec plain_spec{.name = "name", .alias = "old", .summary = ""};
constexpr store::setting_spec save_spec{.name = "save", .summary = "", .many_words = true, .accumulates = true};
constexpr store::setting_spec user_spec{.name = "user", .summary = "", .many_words = true};

BOOST_AUTO_TEST_SUITE(changing_files)

BOOST_AUTO_TEST_CASE(a_conf_line_changes_in_place) {
  BOOST_TEST(change_conf("# name 0\r\nname 1\r\nOLD 2\r\nhz 1", {&plain_spec, {"3"}}) ==
             "# name 0\r\nname 3\r\nhz 1\r\n");
  BOOST_TEST(change_conf("", {&plain_spec, {""}}) == "name \"\"\n");
}

BOOST_AUTO_TEST_CASE(a_value_cannot_add_a_line) {
  BOOST_TEST(change_conf("", {&plain_spec, {"a\nhz 1"}}) == "name \"a\\nhz 1\"\n");
  BOOST_TEST(change_conf("", {&save_spec, {"a\nhz 1"}}) == "save \"a\\nhz\" 1\n");
}

BOOST_AUTO_TEST_CASE(a_change_moves_behind_an_include) {
  BOOST_TEST(change_conf("save 1 1\ninclude a\n", {&save_spec, {"2 2"}}) == "include a\nsave \"\"\nsave 2 2\n");
  BOOST_TEST(change_json(R"({"old": 1, "include": "a"})", {&plain_spec, {"2"}}) ==
             "{\"include\": \"a\",\n  \"name\": 2}");
}

BOOST_AUTO_TEST_CASE(users_get_a_line_or_an_item_each) {
  const app::setting_change change{&user_spec, {"a on", "b \"~x y\""}};
  BOOST_TEST(change_conf("user c\n", change) == "user a on\nuser b \"~x y\"\n");
  const std::vector<setting> read_back = app::parse_json(change_json("{}", change), "");
  BOOST_TEST_REQUIRE(read_back.size() == 2);
  BOOST_TEST(read_back[1].value == change.values[1]);
}

BOOST_AUTO_TEST_CASE(json_keeps_its_comments_and_layout) {
  BOOST_TEST(change_json(R"({"a": "\"}", /* "save": 1, */ "save" : [1, "]"] , "b": -1} // })", {&save_spec, {"2 2"}}) ==
             R"({"a": "\"}", /* "save": 1, */ "save" : "2 2" , "b": -1} // })");
  BOOST_TEST(change_json("{\"hz\": 10 // why\n}", {&plain_spec, {"yes"}}) ==
             "{\"hz\": 10,\n  \"name\": true // why\n}");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace strandkv::test
