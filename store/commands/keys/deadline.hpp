#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

#include "store/dispatch/command_context.hpp"

namespace strandkv::store {

/// How a command spells a deadline.
enum class time_form : std::uint8_t { seconds, milliseconds, unix_seconds, unix_milliseconds };

constexpr bool is_in_seconds(time_form form) { return form == time_form::seconds || form == time_form::unix_seconds; }
constexpr bool is_relative(time_form form) { return form == time_form::seconds || form == time_form::milliseconds; }

/// Nothing if it overflows.
constexpr std::optional<unix_ms> deadline_from(std::int64_t amount, time_form form, unix_ms now) {
  using limits = std::numeric_limits<std::int64_t>;
  if (is_in_seconds(form)) {
    if (amount > limits::max() / 1000 || amount < limits::min() / 1000) return std::nullopt;
    amount *= 1000;
  }
  const unix_ms origin = is_relative(form) ? now : 0;
  if (amount > limits::max() - origin) return std::nullopt;
  // The very last millisecond stands for no deadline.
  return std::min(origin + amount, never - 1);
}

/// These change a key that exists, announce it, and log the change in place of the command.
void delete_key(command_context& context, key_editor& key);
/// Deletes the key if the deadline is not in the future.
void expire_key_at(command_context& context, key_editor& key, unix_ms deadline);
/// False if it had no deadline.
bool persist_key(command_context& context, key_editor& key);

}  // namespace strandkv::store
