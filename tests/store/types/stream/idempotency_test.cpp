#include "store/types/stream/idempotency.hpp"

#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

namespace strandkv::test {

BOOST_AUTO_TEST_SUITE(idempotency)

BOOST_AUTO_TEST_CASE(each_producer_keeps_its_latest_messages) {
  store::idempotency_state state;
  state.set_limits({.duration = 10, .max_size = 2});
  state.remember("other", "a", {1000, 0});
  state.remember("p", "a", {1000, 1});
  state.remember("p", "b", {1000, 2});
  state.remember("p", "c", {1000, 3});
  const store::idempotency_state copy{state};
  BOOST_TEST(!copy.find("p", "a", 1000));
  BOOST_TEST(copy.find("p", "b", 1000)->sequence == 2U);
  BOOST_TEST(copy.find("other", "a", 1000)->sequence == 0U);
  BOOST_TEST(copy.heap_bytes() == state.heap_bytes());
}

BOOST_AUTO_TEST_CASE(sweeping_releases_the_memory_of_expired_messages) {
  store::idempotency_state state;
  for (int producer = 0; producer < 100; ++producer) state.remember(std::to_string(producer), "m", {1000, 0});
  BOOST_TEST(state.count_unexpired(100'999).producers == 100U);
  BOOST_TEST(state.count_unexpired(101'000).producers == 0U);
  for (int write = 0; write < 50; ++write) state.sweep(101'000);
  BOOST_TEST(state.producers().empty());
  BOOST_TEST(state.heap_bytes() == 0U);
}

BOOST_AUTO_TEST_CASE(a_content_name_ignores_only_the_order_of_pairs) {
  const auto name = [](const std::vector<std::string_view>& fields) { return store::name_by_content(fields); };
  BOOST_TEST(name({"a", "1", "b", "2"}) == name({"b", "2", "a", "1"}));
  BOOST_TEST(name({"a", "1", "b", "2"}) != name({"a", "2", "b", "1"}));
  BOOST_TEST(name({"ab", ""}) != name({"a", "b"}));
  BOOST_TEST(name({"a", "1", "a", "1"}) != name({"b", "2", "b", "2"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
