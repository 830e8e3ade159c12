#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "proto/numbers.hpp"
#include "store/dispatch/errors.hpp"
#include "store/support/text.hpp"

namespace strandkv::store {

/// A command's words, its name first. They are views of the client's input, valid until the command returns.
using arguments = std::span<const std::string_view>;

/// Reads a command's arguments in order. It keeps the first error, so a handler reads all and checks once.
/// After an error, what it returns is meaningless but harmless.
class arg_reader {
 public:
  /// Reading starts at `first`: after the command's name, and the subcommand's.
  arg_reader(arguments words, std::size_t first) : words_{words}, next_{first} {}

  arguments all() const { return words_; }
  arguments rest() const { return words_.subspan(next_); }
  std::size_t remaining() const { return words_.size() - next_; }
  /// False after the first error.
  bool more() const { return remaining() > 0 && !failed(); }

  /// Empty at the end.
  std::string_view peek() const { return remaining() > 0 ? words_[next_] : std::string_view{}; }
  /// A syntax error at the end.
  std::string_view next() {
    if (remaining() > 0) return words_[next_++];
    fail(errors::syntax);
    return {};
  }
  template <std::size_t Count>
  std::array<std::string_view, Count> take() {
    std::array<std::string_view, Count> taken;
    for (std::string_view& word : taken) word = next();
    return taken;
  }
  /// A syntax error, and nothing, if there are fewer.
  arguments take(std::size_t count);
  arguments take_rest() { return take(remaining()); }

  /// Takes the next word if it is `option` in any letter case, and at least `values` words follow it.
  bool accept(std::string_view option, std::size_t values = 0) {
    if (remaining() <= values || !equals_ignoring_case(words_[next_], option)) return false;
    ++next_;
    return true;
  }
  /// A syntax error unless all words were read.
  void expect_end() {
    if (remaining() > 0) fail(errors::syntax);
  }

  /// These read the next word as a number.
  std::int64_t integer(std::string_view error = errors::not_integer) { return to_integer(next(), error); }
  std::int64_t integer_in(std::int64_t min, std::int64_t max, std::string_view error = {}) {
    return to_integer_in(next(), min, max, error);
  }
  /// Zero or more.
  std::size_t count(std::string_view error = errors::not_positive) {
    return static_cast<std::size_t>(integer_in(0, std::numeric_limits<std::int64_t>::max(), error));
  }
  /// One or more.
  std::size_t positive_count(std::string_view error) {
    return static_cast<std::size_t>(integer_in(1, std::numeric_limits<std::int64_t>::max(), error));
  }
  double real(std::string_view error = errors::not_float) { return to_real(next(), error); }

  /// These read a word that was taken earlier, for where Redis reports errors in another order.
  std::int64_t to_integer(std::string_view word, std::string_view error = errors::not_integer) {
    std::optional<std::int64_t> number = proto::parse_integer(word);
    if (!number) fail(error);
    return number.value_or(0);
  }
  /// Without an `error`, it gives Redis's usual ones, which name the range.
  std::int64_t to_integer_in(std::string_view word, std::int64_t min, std::int64_t max, std::string_view error = {});
  double to_real(std::string_view word, std::string_view error = errors::not_float);

  void fail(std::string_view error);
  bool failed() const { return !error_.empty(); }
  const std::string& error() const { return error_; }

 private:
  arguments words_;
  std::size_t next_;
  std::string error_;
};

}  // namespace strandkv::store
