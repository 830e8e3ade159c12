#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace strandkv::store::bitmap {

enum class overflow_rule : std::uint8_t { wrap, saturate, fail };

/// An integer type of any width whose values fit an `int64_t`: i1 to i64, or u1 to u63.
struct field_type {
  bool is_signed = false;
  unsigned width = 1;

  static std::optional<field_type> parse(std::string_view name);

  /// The value of the low `width` bits.
  std::int64_t value_of(std::uint64_t bits) const;

  // What a field becomes. Nothing if it overflows and the rule is to fail.
  std::optional<std::int64_t> after_assigning(std::int64_t value, overflow_rule rule) const;
  std::optional<std::int64_t> after_adding(std::int64_t old, std::int64_t increment, overflow_rule rule) const;
};

}  // namespace strandkv::store::bitmap
