#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace strandkv::store {

/// The 80-bit `long double` of x86-64, in which Redis computes INCRBYFLOAT. It is done in software, so that the stored
/// digits are the same on platforms whose `long double` has 64 or 128 bits. There is no NaN and no negative zero.
class extended_float {
 public:
  /// Zero.
  constexpr extended_float() = default;
  /// The greatest finite number.
  static constexpr extended_float max() { return {false, std::numeric_limits<std::uint64_t>::max(), max_exponent}; }

  /// Reads what C's strtold reads, infinity included, but no leading space, NaN, number out of range or text of 5 KB.
  static std::optional<extended_float> parse(std::string_view text);

  bool is_finite() const { return exponent_ <= max_exponent; }
  /// For a finite number: rounded to 17 decimal places, with no exponent and no trailing zeros.
  std::string text() const;

  constexpr extended_float operator-() const { return {!negative_ && significand_ != 0, significand_, exponent_}; }
  /// The sum is not finite if it overflows or if either operand is not.
  friend extended_float operator+(extended_float left, extended_float right);
  friend extended_float operator-(extended_float left, extended_float right) { return left + -right; }

  friend bool operator==(extended_float left, extended_float right) = default;
  friend std::strong_ordering operator<=>(extended_float left, extended_float right);

 private:
  friend class exact_number;

  static constexpr int significand_bits = 64;
  static constexpr int max_exponent = 16384 - significand_bits;
  /// The exponent of the last place of a subnormal number.
  static constexpr int finest_place = -16445;

  constexpr extended_float(bool negative, std::uint64_t significand, int exponent)
      : negative_{negative}, significand_{significand}, exponent_{exponent} {}
  static constexpr extended_float infinity(bool negative) { return {negative, 1, max_exponent + 1}; }

  // The magnitude is `significand_ * 2^exponent_`. A finite significand is zero or has its top bit set.
  bool negative_ = false;
  std::uint64_t significand_ = 0;
  int exponent_ = 0;
};

}  // namespace strandkv::store
