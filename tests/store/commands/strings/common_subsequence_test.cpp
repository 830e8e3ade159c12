#include "store/commands/strings/common_subsequence.hpp"

#include <algorithm>
#include <ranges>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "store/support/random.hpp"

namespace strandkv::test {
namespace {

std::size_t common_length_by_full_table(const std::string& first, const std::string& second) {
  std::vector<std::size_t> above(second.size() + 1);
  for (const char letter : first) {
    std::vector<std::size_t> row(above.size());
    for (std::size_t column = 0; column < second.size(); ++column) {
      row[column + 1] = letter == second[column] ? above[column] + 1 : std::max(row[column], above[column + 1]);
    }
    above = row;
  }
  return above.back();
}

}  // namespace

BOOST_AUTO_TEST_SUITE(common_subsequence)

BOOST_AUTO_TEST_CASE(is_common_and_as_long_as_the_full_table_says) {
  store::random_source random{1};
  const auto random_text = [&](std::size_t letters) {
    std::string text(random.below(200), ' ');
    for (char& letter : text) letter = static_cast<char>(250 + random.below(letters));
    return text;
  };
  for (std::size_t round = 0; round < 200; ++round) {
    const std::string first = random_text(1 + round % 20);
    const std::string second = random_text(1 + round % 20);
    std::size_t length = 0;
    store::common_run later{.in_first = first.size(), .in_second = second.size()};
    for (const store::common_run& run : store::longest_common_subsequence(first, second)) {
      BOOST_REQUIRE(run.in_first + run.length <= later.in_first && run.in_second + run.length <= later.in_second);
      BOOST_REQUIRE(first.substr(run.in_first, run.length) == second.substr(run.in_second, run.length));
      length += run.length;
      later = run;
    }
    BOOST_TEST(length == common_length_by_full_table(first, second));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
