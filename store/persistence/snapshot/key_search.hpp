#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "proto/numbers.hpp"
#include "store/dispatch/call.hpp"
#include "store/dispatch/session.hpp"

namespace strandkv::store {

inline bool may_write(command_flag flags) { return has(flags, command_flag::write | command_flag::may_replicate); }

/// Whether the call, or the transaction that it runs, may change data. One that is only being queued does not.
inline bool may_write(const call& incoming) {
  const transaction_state& transaction = incoming.client.transaction;
  if (transaction.open) return incoming.target.spec.name == "exec" && may_write(transaction.flags);
  return may_write(incoming.target.spec.flags);
}

/// For a call that `may_write`: whether `wanted(database, key, use)` holds for a key that its writing commands
/// declare. The database is whatever number a queued SELECT names, so it may not exist.
template <class Predicate>
bool any_written_key(const call& incoming, const Predicate& wanted) {
  std::size_t database = incoming.client.database;
  const auto has_wanted_key = [&](const command_spec& spec, arguments words) {
    if (!may_write(spec.flags)) return false;
    for (const key_spec& keys : spec.keys) {
      if (keys.shape == key_spec::layout::none) break;
      const key_range range = keys.locate(words).value_or(key_range{});
      for (std::size_t index = range.first; index < range.end; index += range.step) {
        if (wanted(database, words[index], keys.use)) return true;
      }
    }
    return false;
  };
  if (!incoming.client.transaction.open) return has_wanted_key(incoming.target.spec, incoming.words);
  for (const auto& [target, args] : incoming.client.transaction.queue) {
    if (has_wanted_key(target->spec, args.words())) return true;
    if (target->spec.name != "select") continue;
    database = static_cast<std::size_t>(proto::parse_integer(args.words()[1]).value_or(0));
  }
  return false;
}

}  // namespace strandkv::store
