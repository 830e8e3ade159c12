#include "store/types/bitmap/field_type.hpp"

#include "proto/numbers.hpp"
#include "store/numeric/checked.hpp"

namespace strandkv::store::bitmap {
namespace {

std::int64_t highest_value(field_type type) {
  return static_cast<std::int64_t>((std::uint64_t{1} << (type.width - (type.is_signed ? 1 : 0))) - 1);
}

std::int64_t lowest_value(field_type type) { return type.is_signed ? -highest_value(type) - 1 : 0; }

bool can_hold(field_type type, std::int64_t value) {
  return value >= lowest_value(type) && value <= highest_value(type);
}

std::optional<std::int64_t> overflowed(field_type type, std::uint64_t bits, bool upwards, overflow_rule rule) {
  if (rule == overflow_rule::fail) return std::nullopt;
  if (rule == overflow_rule::wrap) return type.value_of(bits);
  return upwards ? highest_value(type) : lowest_value(type);
}

}  // namespace

std::optional<field_type> field_type::parse(std::string_view name) {
  const bool with_sign = name.starts_with('i');
  if (!with_sign && !name.starts_with('u')) return std::nullopt;
  const std::int64_t bits = proto::parse_integer(name.substr(1)).value_or(0);
  if (bits < 1 || bits > (with_sign ? 64 : 63)) return std::nullopt;
  return field_type{.is_signed = with_sign, .width = static_cast<unsigned>(bits)};
}

std::int64_t field_type::value_of(std::uint64_t bits) const {
  const unsigned unused = 64 - width;
  bits <<= unused;
  return is_signed ? static_cast<std::int64_t>(bits) >> unused : static_cast<std::int64_t>(bits >> unused);
}

std::optional<std::int64_t> field_type::after_assigning(std::int64_t value, overflow_rule rule) const {
  if (can_hold(*this, value)) return value;
  // To an unsigned field, a negative value is a very large one.
  return overflowed(*this, static_cast<std::uint64_t>(value), value > 0 || !is_signed, rule);
}

std::optional<std::int64_t> field_type::after_adding(std::int64_t old, std::int64_t increment,
                                                     overflow_rule rule) const {
  const std::optional<std::int64_t> sum = checked_sum(old, increment);
  if (sum && can_hold(*this, *sum)) return sum;
  return overflowed(*this, static_cast<std::uint64_t>(old) + static_cast<std::uint64_t>(increment), increment > 0,
                    rule);
}

}  // namespace strandkv::store::bitmap
