#include "store/numeric/extended_float.hpp"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>

#include <boost/test/unit_test.hpp>

#include "store/support/random.hpp"

namespace strandkv::test {
namespace {

using store::extended_float;

std::string sum_text(std::string_view left, std::string_view right) {
  const extended_float sum = extended_float::parse(left).value() + extended_float::parse(right).value();
  return sum.is_finite() ? sum.text() : "infinite";
}

std::string native_sum_text(const std::string& left, const std::string& right) {
  std::array<char, 200> buffer{};
  std::snprintf(buffer.data(), buffer.size(), "%.17Lf",
                std::strtold(left.c_str(), nullptr) + std::strtold(right.c_str(), nullptr));
  std::string text = buffer.data();
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text == "-0" ? "0" : text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(extended_floats)

BOOST_AUTO_TEST_CASE(sums_have_the_digits_of_redis) {
  BOOST_TEST(sum_text("10.5", "0.1") == "10.6");
  BOOST_TEST(sum_text("20.6", "1e30") == "1000000000000000000024696061952");
  BOOST_TEST(sum_text("3.5", "0x10") == "19.5");
  BOOST_TEST(sum_text("0", "-1e-20") == "0");
  BOOST_TEST(sum_text("1e4932", "1e4932") == "infinite");
  BOOST_TEST(sum_text("inf", "-Infinity") == "infinite");
}

BOOST_AUTO_TEST_CASE(a_tie_rounds_to_even) {
  BOOST_TEST(sum_text("0x1p64", "1") == "18446744073709551616");
  BOOST_TEST(sum_text("0x1p64", "3") == "18446744073709551620");
  BOOST_TEST(sum_text("18446744073709551617.000000000000000000000000000001", "0") == "18446744073709551618");
  BOOST_TEST(sum_text("0x1p-18", "0") == "0.00000381469726562");
}

BOOST_AUTO_TEST_CASE(refuses_what_is_no_number_or_out_of_range) {
  for (const char* const text : {"", " 1", "1 ", ".", "-", "+-1", "1e", "1.2.3", "0x", "nan", "1e4933", "1e-4951",
                                 "1e99999999999999999999", "0x1p-99999999999", "0x1p16384"}) {
    BOOST_TEST(!extended_float::parse(text), text);
  }
  BOOST_TEST(!extended_float::parse(std::string(5120, '0')));
  for (const char* const text :
       {"+.5", "5.", "4e-4951", "0e99999999999", "0x1p-16445", "1.18973149535723176502e4932"}) {
    BOOST_TEST(extended_float::parse(text).has_value(), text);
  }
}

BOOST_AUTO_TEST_CASE(numbers_are_ordered) {
  extended_float lower = extended_float::parse("-inf").value();
  for (const char* const text : {"-3", "-2", "-1e-4950", "-0", "1e-4950", "0.5", "2", "3", "inf"}) {
    const extended_float higher = extended_float::parse(text).value();
    BOOST_TEST((lower < higher && higher > lower), text);
    lower = higher;
  }
}

BOOST_AUTO_TEST_CASE(agrees_with_a_native_long_double_of_80_bits,
                     *boost::unit_test::enable_if<std::numeric_limits<long double>::digits == 64>()) {
  store::random_source random{1};
  const auto random_decimal = [&] {
    const std::string whole = std::to_string(static_cast<std::int64_t>(random()) >> random.below(64));
    return whole + "." + std::to_string(random() >> random.below(64)) + "e" +
           std::to_string(static_cast<int>(random.below(60)) - 40);
  };
  for (int round = 0; round < 5000; ++round) {
    const std::string left = random_decimal();
    const std::string right = random_decimal();
    BOOST_REQUIRE_MESSAGE(sum_text(left, right) == native_sum_text(left, right), left << " + " << right);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
