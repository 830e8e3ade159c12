#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "store/dispatch/key_spec.hpp"
#include "store/support/bit_flags.hpp"

namespace strandkv::store {

enum class command_group : std::uint8_t {
  generic,
  string,
  list,
  set,
  sorted_set,
  hash,
  pubsub,
  transactions,
  connection,
  server,
  scripting,
  hyperloglog,
  cluster,
  geo,
  stream,
  bitmap,
};

enum class command_flag : std::uint32_t {
  none = 0,
  // Those that COMMAND INFO shows, in its order.
  write = 1U << 0U,
  readonly = 1U << 1U,
  denyoom = 1U << 2U,
  admin = 1U << 3U,
  pubsub = 1U << 4U,
  noscript = 1U << 5U,
  blocking = 1U << 6U,
  loading = 1U << 7U,
  stale = 1U << 8U,
  skip_monitor = 1U << 9U,
  skip_slowlog = 1U << 10U,
  asking = 1U << 11U,
  fast = 1U << 12U,
  no_auth = 1U << 13U,
  no_mandatory_keys = 1U << 14U,
  no_async_loading = 1U << 15U,
  no_multi = 1U << 16U,
  allow_busy = 1U << 17U,
  /// Not a write, but it may add to the log or the replication stream, as EVAL, PUBLISH and PFCOUNT do.
  may_replicate = 1U << 18U,
  /// Runs at once inside MULTI.
  never_queued = 1U << 19U,
  /// Allowed on a RESP2 connection that has subscriptions.
  while_subscribed = 1U << 20U,
  /// Its subcommands are not commands of their own to COMMAND, ACL and the statistics, as with DEBUG.
  private_subcommands = 1U << 21U,
  /// With short arguments it takes well under a microsecond, whatever the data.
  instant = 1U << 22U,
};
template <>
inline constexpr bool is_bit_flags<command_flag> = true;

/// In the order of ACL CAT.
enum class acl_category : std::uint32_t {
  none = 0,
  keyspace = 1U << 0U,
  read = 1U << 1U,
  write = 1U << 2U,
  set = 1U << 3U,
  sortedset = 1U << 4U,
  list = 1U << 5U,
  hash = 1U << 6U,
  string = 1U << 7U,
  array = 1U << 8U,
  bitmap = 1U << 9U,
  hyperloglog = 1U << 10U,
  geo = 1U << 11U,
  stream = 1U << 12U,
  pubsub = 1U << 13U,
  admin = 1U << 14U,
  fast = 1U << 15U,
  slow = 1U << 16U,
  blocking = 1U << 17U,
  dangerous = 1U << 18U,
  connection = 1U << 19U,
  transaction = 1U << 20U,
  scripting = 1U << 21U,
};
template <>
inline constexpr bool is_bit_flags<acl_category> = true;

/// The name of each bit of `acl_category`.
inline constexpr auto acl_category_names = std::to_array<std::string_view>(
    {"keyspace", "read",     "write",       "set",        "sortedset",   "list",     "hash",  "string",
     "array",    "bitmap",   "hyperloglog", "geo",        "stream",      "pubsub",   "admin", "fast",
     "slow",     "blocking", "dangerous",   "connection", "transaction", "scripting"});

struct found_key {
  std::size_t index;
  key_use use;
};

/// All that is known of a command. Dispatch, COMMAND, HELP, ACL, prefetching and the reference read it.
struct command_spec {
  /// In lower case. A subcommand is "parent|child".
  std::string_view name;
  /// What follows the name: `key value [NX | XX] [EX seconds] field [field ...]`. Tokens are in upper case, and
  /// `<A | B>` is a choice that is not optional.
  std::string_view syntax{};
  std::string_view summary;
  /// The version of Redis that introduced it.
  std::string_view since;
  command_group group;
  /// The number of words, the name included. If negative, at least that many.
  int arity;
  command_flag flags = command_flag::none;
  /// Those that do not follow from the flags and the group.
  acl_category acl = acl_category::none;
  std::array<key_spec, 3> keys{};
  /// Finds the keys exactly where `keys` cannot, because of an unknown place or a use that depends on options.
  std::vector<found_key> (*find_keys)(std::span<const std::string_view> words) = nullptr;
  /// The word that names an element of the key's collection, counted from the end if negative. It is prefetched.
  int element = 0;
  /// Hints for proxies, with spaces between them.
  std::string_view tips{};
};

/// Those that were declared and those that follow from the flags and the group.
acl_category categories_of(const command_spec& spec);

/// `none` for an unknown name.
acl_category category_named(std::string_view name);

/// The keys among a call's words. Empty if the words do not fit the declaration.
std::vector<found_key> keys_of(const command_spec& spec, std::span<const std::string_view> words);

}  // namespace strandkv::store
