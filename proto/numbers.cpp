#include "proto/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

#include <fast_float/fast_float.h>
#include <nlohmann/detail/conversions/to_chars.hpp>

namespace strandkv::proto {
namespace {

std::optional<double> parse_hexadecimal_double(std::string_view text) {
  const std::string terminated{text};
  char* end = nullptr;
  const double value = std::strtod(terminated.c_str(), &end);
  if (end != terminated.c_str() + terminated.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

char* copy(std::string_view text, char* out) { return std::ranges::copy(text, out).out; }

/// Lays out `digits` × 10^`scale` as clients of Redis see it: plainly, unless that takes many zeros.
char* write_decimal(char* out, std::string_view digits, int scale) {
  const int count = static_cast<int>(digits.size());
  const int exponent = scale + count - 1;
  if (scale >= 0 && scale <= 7) return std::fill_n(copy(digits, out), scale, '0');
  if (scale < 0 && (scale > -7 || std::abs(exponent) < 4)) {
    if (exponent < 0) return copy(digits, std::fill_n(copy("0.", out), -exponent - 1, '0'));
    const auto whole = static_cast<std::size_t>(exponent) + 1;
    return copy(digits.substr(whole), copy(".", copy(digits.substr(0, whole), out)));
  }
  *out++ = digits[0];
  if (count > 1) out = copy(digits.substr(1), copy(".", out));
  return write_integer(copy(exponent < 0 ? "e" : "e+", out), exponent);
}

char* write_double(char* out, double value) {
  if (std::isnan(value)) return copy("nan", out);
  if (std::signbit(value)) *out++ = '-';
  value = std::abs(value);
  if (std::isinf(value)) return copy("inf", out);
  if (value <= 0x1p62) {
    const auto whole = static_cast<std::int64_t>(value);
    if (static_cast<double>(whole) == value) return write_integer(out, whole);
  }

  // Grisu2 now and then gives a digit more than std::to_chars would, and clients of Redis see those digits.
  std::array<char, 32> digits{};
  int count = 0;
  int scale = 0;
  nlohmann::detail::dtoa_impl::grisu2(digits.data(), count, scale, value);
  return write_decimal(out, {digits.data(), static_cast<std::size_t>(count)}, scale);
}

}  // namespace

std::optional<double> parse_double(std::string_view text) {
  if (std::optional<std::int64_t> whole = parse_integer(text)) return static_cast<double>(*whole);
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  const std::string_view number = text.substr(has_sign ? 1 : 0);
  if (number.empty() || number[0] == '-' || number[0] == '+') return std::nullopt;
  if (number.starts_with("0x") || number.starts_with("0X")) return parse_hexadecimal_double(text);

  double value = 0;
  const auto [end, error] = fast_float::from_chars(number.data(), number.data() + number.size(), value);
  if (error != std::errc{} || end != number.data() + number.size() || std::isnan(value)) return std::nullopt;
  if (std::isinf(value) || value == 0) {
    // Digits that were rounded to zero or infinity lie out of range.
    const std::string_view mantissa = number.substr(0, number.find_first_of("eE"));
    if (mantissa.find_first_of("123456789") != std::string_view::npos) return std::nullopt;
  }
  return text[0] == '-' ? -value : value;
}

number_text::number_text(double value) { finish(write_double(bytes_.data(), value)); }

}  // namespace strandkv::proto
