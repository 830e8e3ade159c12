#include "store/types/stream/entry_log.hpp"

#include <array>
#include <iterator>
#include <map>
#include <ranges>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "store/support/random.hpp"

namespace strandkv::test {
namespace {

using store::entry_log;
using store::stream_id;
using entry_words = std::vector<std::string>;
using entry_model = std::map<stream_id, entry_words>;

entry_words words_of(const store::stream_entry& entry) {
  entry_words words;
  entry.for_each_field([&](std::string_view field, std::string_view value) {
    words.emplace_back(field);
    words.emplace_back(value);
  });
  return words;
}

entry_words random_fields(store::random_source& random) {
  constexpr std::array<std::size_t, 8> sizes{0, 1, 5, 5, 64, 127, 128, 5000};
  entry_words words;
  for (std::size_t pairs = 1 + random.below(2); pairs > 0; --pairs) {
    words.emplace_back(random.below(5) == 0 ? "" : "field");
    words.emplace_back(sizes[random.below(random.below(10) == 0 ? 8 : 5)], static_cast<char>(random()));
  }
  return words;
}

bool holds_the_same(const entry_log& log, const entry_model& model) {
  auto at = log.begin();
  for (const auto& [id, words] : model) {
    if (at == log.end() || at.id() != id || words_of(*at) != words) return false;
    ++at;
  }
  if (at != log.end()) return false;
  for (const auto& expected : std::views::reverse(model)) {
    if ((--at).id() != expected.first) return false;
  }
  return at == log.begin() && log.size() == model.size();
}

void run_against_map(std::uint64_t seed, const store::chunk_limits& limits) {
  store::random_source random{seed};
  entry_log log;
  entry_model model;
  stream_id last{1'700'000'000'000, 0};
  for (int step = 0; step < 2500; ++step) {
    const std::size_t choice = random.below(10);
    const stream_id some{last.ms - random.below(60), random.below(3)};
    if (choice < 5) {
      last = random.below(2) == 0 ? *last.next() : stream_id{last.ms + 1 + random.below(2), 0};
      const entry_words& words = model[last] = random_fields(random);
      log.append(last, std::vector<std::string_view>(words.begin(), words.end()), limits);
    } else if (choice < 8) {
      BOOST_TEST_REQUIRE(log.erase(some) == (model.erase(some) == 1));
    } else if (!model.empty()) {
      model.erase(model.begin());
      const entry_log::iterator next = log.erase(log.begin());
      BOOST_TEST_REQUIRE((next == log.begin()));
    }
    const auto expected = model.lower_bound(some);
    const auto found = log.lower_bound(some);
    BOOST_TEST_REQUIRE((expected == model.end() ? found == log.end() : found.id() == expected->first));
    if (step % 100 == 0) BOOST_TEST_REQUIRE(holds_the_same(entry_log{log}, model));
  }
  for (auto at = log.begin(); at != log.end(); model.erase(model.begin())) {
    BOOST_TEST_REQUIRE(words_of(*at) == model.begin()->second);
    at = log.erase(at);
  }
  BOOST_TEST(model.empty());
  BOOST_TEST(log.heap_bytes() == 0U);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(stream_entries)

BOOST_AUTO_TEST_CASE(behave_as_a_map_under_random_changes) {
  constexpr std::array<store::chunk_limits, 5> limits{{{}, {1, 0}, {3, 0}, {0, 300}, {0, 0}}};
  for (std::size_t seed = 0; seed < 10; ++seed) {
    BOOST_TEST_CONTEXT("seed " << seed) { run_against_map(seed, limits[seed % limits.size()]); }
  }
}

BOOST_AUTO_TEST_CASE(do_not_repeat_their_field_names) {
  entry_log log;
  const std::array<std::string_view, 4> fields{"temperature", "21.5", "humidity", "40"};
  for (std::uint64_t ms = 1; ms <= 10'000; ++ms) log.append({1'700'000'000'000 + ms, 0}, fields);
  BOOST_TEST(log.chunk_count() == 100U);
  BOOST_TEST(log.heap_bytes() < 10'000U * 18);
}

BOOST_AUTO_TEST_CASE(ids_span_all_of_their_128_bits) {
  const std::string largest = "18446744073709551615-18446744073709551615";
  BOOST_TEST(store::id_text{*stream_id::parse(largest)}.view() == largest);
  BOOST_TEST(!stream_id::max().next());
  BOOST_TEST(!stream_id{}.previous());
  for (const char* const invalid : {"", "-", "1-", "-1", "1--1", "1-2-3", "7 ", "18446744073709551616"}) {
    BOOST_TEST(!stream_id::parse(invalid), invalid);
  }

  entry_log log;
  const std::array<std::string_view, 2> fields{"f", "v"};
  log.append({0, 1}, fields);
  log.append(stream_id::max(), fields);
  BOOST_TEST((log.upper_bound({0, 1}).id() == stream_id::max()));
  BOOST_TEST((log.upper_bound(stream_id::max()) == log.end()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
