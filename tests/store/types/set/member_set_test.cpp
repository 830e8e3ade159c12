#include "store/types/set/member_set.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "store/types/set/set_algebra.hpp"

namespace strandkv::test {
namespace {

using store::member_set;
using store::random_source;
using store::set_operation;
using member_list = std::vector<std::string>;
using set_model = std::set<std::string>;

member_list listed(const member_set& members) {
  member_list found;
  members.for_each([&](std::string_view member) { found.emplace_back(member); });
  return found;
}

bool is_same(member_list found, const set_model& model) {
  std::ranges::sort(found);
  return std::ranges::equal(found, model);
}

/// `pick(random, step)` names a member. Returns the encodings that the set went through.
template <class Pick>
member_list follow_model(const Pick& pick) {
  random_source random{7};
  member_set members;
  set_model model;
  member_list encodings;
  for (int step = 0; step < 4000; ++step) {
    const std::string member = pick(random, step);
    BOOST_REQUIRE(members.contains(member) == model.contains(member));
    if (step == 0 || random.below(4) > 0) {
      BOOST_REQUIRE(members.add(member) == model.insert(member).second);
    } else {
      BOOST_REQUIRE(members.erase(member) == (model.erase(member) == 1));
    }
    if (encodings.empty() || encodings.back() != members.encoding()) encodings.emplace_back(members.encoding());
    if (step % 50 != 0) continue;
    BOOST_REQUIRE(members.size() == model.size());
    BOOST_REQUIRE(is_same(listed(static_cast<const member_set&>(*members.clone())), model));
    BOOST_REQUIRE(model.contains(std::string{members.random_member(random).view()}));
  }
  return encodings;
}

set_model combine_models(set_operation operation, const set_model& left, const set_model& right) {
  set_model result;
  const auto out = std::inserter(result, result.end());
  if (operation == set_operation::intersect) std::ranges::set_intersection(left, right, out);
  if (operation == set_operation::unite) std::ranges::set_union(left, right, out);
  if (operation == set_operation::subtract) std::ranges::set_difference(left, right, out);
  return result;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(member_set_container)

BOOST_AUTO_TEST_CASE(follows_a_model_as_integers_widen_and_outgrow_the_array) {
  const member_list encodings = follow_model([](random_source& random, int step) {
    const std::int64_t scale = std::int64_t{1} << (20 * random.below(static_cast<std::size_t>(step) / 1400 + 1));
    return std::to_string((static_cast<std::int64_t>(random.below(300)) - 150) * scale);
  });
  BOOST_TEST(encodings == (member_list{"intset", "hashtable"}));
}

BOOST_AUTO_TEST_CASE(follows_a_model_through_all_three_forms) {
  const member_list encodings = follow_model([](random_source& random, int step) {
    const std::size_t padding = step < 500 ? 0 : random.below(step < 2000 ? 2 : 200);
    return std::string(padding, '0') + std::to_string(random.below(50));
  });
  BOOST_TEST(encodings == (member_list{"intset", "listpack", "hashtable"}));
}

BOOST_AUTO_TEST_CASE(lists_integers_in_numeric_order_and_others_as_they_came) {
  member_set members;
  for (const char* const member : {"10", "-9223372036854775808", "9", "70000"}) members.add(member);
  members.add("b");
  members.add("1");
  BOOST_TEST(listed(members) == (member_list{"-9223372036854775808", "9", "10", "70000", "b", "1"}));
}

BOOST_AUTO_TEST_CASE(changes_form_at_the_limits_of_redis) {
  const auto encoding_of = [](int integers, const std::string& last) {
    member_set members;
    for (int number = 0; number < integers; ++number) members.add(std::to_string(number));
    members.add(last);
    return std::string{members.encoding()};
  };
  BOOST_TEST(encoding_of(511, "-1") == "intset");
  BOOST_TEST(encoding_of(512, "-1") == "hashtable");
  BOOST_TEST(encoding_of(127, std::string(64, 'm')) == "listpack");
  BOOST_TEST(encoding_of(128, "m") == "hashtable");
  BOOST_TEST(encoding_of(1, std::string(65, 'm')) == "hashtable");
}

BOOST_AUTO_TEST_CASE(algebra_agrees_with_the_standard_algorithms) {
  constexpr std::array<std::size_t, 9> sizes{0, 2, 3, 10, 30, 100, 400, 900, 9000};
  random_source random{11};
  std::array<member_set, sizes.size()> sets;
  std::array<set_model, sizes.size()> models;
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    while (sets[index].size() < sizes[index]) {
      const std::size_t number = random.below(2 * sizes[index]);
      const std::string member = (index % 2 == 1 && number % 3 == 0 ? "m" : "") + std::to_string(number);
      sets[index].add(member);
      models[index].insert(member);
    }
  }
  for (int round = 0; round < 150; ++round) {
    const auto operation = static_cast<set_operation>(round % 3);
    store::set_operands operands;
    set_model expected;
    for (std::size_t left = 1 + random.below(round % 2 == 0 ? 3 : 10); left > 0; --left) {
      const std::size_t index = random.below(round % 5 == 0 ? sizes.size() : sizes.size() - 1);
      expected = operands.empty() ? models[index] : combine_models(operation, expected, models[index]);
      operands.push_back(index == 0 ? nullptr : &sets[index]);
    }
    member_list visited;
    visit_combination(operation, operands, [&](std::string_view member) {
      visited.emplace_back(member);
      return true;
    });
    BOOST_REQUIRE(is_same(visited, expected));
    BOOST_REQUIRE(is_same(listed(*combination_of(operation, operands)), expected));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
