#pragma once

#include <cstdint>
#include <string_view>

#include "store/commands/keys/deadline.hpp"
#include "store/dispatch/arg_reader.hpp"
#include "store/dispatch/command_context.hpp"

namespace strandkv::store {

/// The choice among EX, PX, EXAT, PXAT and one word with no time, which is KEEPTTL or PERSIST.
/// Repeating a choice replaces its time; mixing two is a syntax error.
class expiry_option {
 public:
  explicit expiry_option(std::string_view timeless_word) : timeless_word_{timeless_word} {}
  expiry_option(time_form form, std::string_view amount) : timed_{true}, form_{form}, amount_{amount} {}

  /// Takes the next words if they are this option.
  bool accept(arg_reader& args);

  bool is_timed() const { return timed_; }
  bool is_timeless() const { return timeless_; }
  bool was_given() const { return timed_ || timeless_; }
  /// Whether the log needs other words than the client's to say the same deadline.
  bool needs_rewriting() const { return timed_ && form_ != time_form::unix_milliseconds; }

  /// `never` unless it is timed. A bad time fails `args` only here, as Redis reports it after other mistakes.
  unix_ms deadline(arg_reader& args, const command_context& context) const {
    return timed_ ? parse_deadline(args, context) : never;
  }

 private:
  unix_ms parse_deadline(arg_reader& args, const command_context& context) const;

  std::string_view timeless_word_;
  bool timeless_ = false;
  bool timed_ = false;
  time_form form_ = time_form::seconds;
  std::string_view amount_;
};

/// Logs a SET in place of the command. `deadline` is what the key has now, and `kept` whether it had it before.
void log_as_set(command_context& context, std::string_view key, std::string_view text, unix_ms deadline, bool kept);

}  // namespace strandkv::store
