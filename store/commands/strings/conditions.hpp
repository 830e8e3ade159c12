#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "store/dispatch/arg_reader.hpp"

namespace strandkv::store {

/// What DIGEST answers: the XXH3 hash in 16 hexadecimal digits.
std::string digest_of_text(std::string_view text);

/// NX or XX.
class presence_condition {
 public:
  /// Takes the next word if it is one of them. Mixing the two is a syntax error.
  bool accept(arg_reader& args);

  bool was_given() const { return must_be_missing_ || must_exist_; }
  bool holds(bool exists) const { return !(exists ? must_be_missing_ : must_exist_); }

 private:
  bool must_be_missing_ = false;
  bool must_exist_ = false;
};

/// IFEQ, IFNE, IFDEQ or IFDNE.
class value_condition {
 public:
  static constexpr std::string_view bad_digest = "ERR must be exactly 16 hexadecimal characters";

  static bool is_named_by(std::string_view word) { return kind_named(word) != kind::none; }
  /// Takes the next two words if they are one of these. Mixing two kinds is a syntax error.
  bool accept(arg_reader& args);

  bool was_given() const { return kind_ != kind::none; }
  bool has_bad_digest() const;
  bool holds_for(std::string_view text) const { return matches(text) == wants_match(); }
  bool holds_for_missing_key() const { return !wants_match(); }

 private:
  enum class kind : std::uint8_t { none, equal, unequal, equal_digest, unequal_digest };

  static kind kind_named(std::string_view word);
  bool wants_match() const { return kind_ == kind::equal || kind_ == kind::equal_digest; }
  bool compares_digests() const { return kind_ == kind::equal_digest || kind_ == kind::unequal_digest; }
  bool matches(std::string_view text) const;

  kind kind_ = kind::none;
  std::string_view operand_;
};

}  // namespace strandkv::store
