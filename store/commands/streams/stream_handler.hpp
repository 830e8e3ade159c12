#pragma once

// What the files of stream commands share.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <boost/container/small_vector.hpp>

#include "store/commands/streams/stream_settings.hpp"
#include "store/dispatch/handler.hpp"
#include "store/types/stream/stream.hpp"

namespace strandkv::store {

class blocked_clients;

void add_stream_append_commands(command_table& commands, stream_settings& settings);
void add_stream_state_commands(command_table& commands);
void add_stream_delete_commands(command_table& commands);
void add_stream_range_commands(command_table& commands);
void add_stream_read_commands(command_table& commands, blocked_clients& blocking);
void add_stream_claim_commands(command_table& commands, blocked_clients& blocking);
void add_stream_group_commands(command_table& commands, stream_settings& settings, blocked_clients& blocking);
void add_stream_info_commands(command_table& commands);
void add_stream_pending_commands(command_table& commands);

inline constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();

namespace errors {
inline constexpr std::string_view invalid_stream_id = "ERR Invalid stream ID specified as stream command argument";
std::string no_key_or_group(std::string_view key, std::string_view group);
std::string no_group(std::string_view key, std::string_view group);
}  // namespace errors

using id_list = boost::container::small_vector<stream_id, 8>;

stream_id to_stream_id(arg_reader& args, std::string_view word);
id_list to_stream_ids(arg_reader& args, arguments words);
/// Also takes `-` and `+`, the lowest and highest IDs.
stream_id to_id_or_extreme(arg_reader& args, std::string_view word, std::uint64_t missing_sequence = 0);
/// These give the first and last ID of a range. A bound after `(` is left out.
stream_id to_range_start(arg_reader& args, std::string_view word);
stream_id to_range_end(arg_reader& args, std::string_view word);
/// Reads an integer, of which a negative one counts as zero.
std::size_t read_clamped_count(arg_reader& args);
/// Takes KEEPREF, DELREF or ACKED, unless one was taken before.
bool accept_reference_policy(arg_reader& args, std::optional<reference_policy>& policy);

/// Creates the stream if need be. The key must not hold another type.
stream& obtain_stream(key_editor& key, const stream_settings& settings);
/// Null if the key holds no stream with such a group.
consumer_group* find_group(key_editor& key, std::string_view name);
/// The same, but then it has replied with the error.
consumer_group* find_group_or_refuse(key_editor& key, std::string_view name, reply_writer& reply);

/// The ID and the fields, as the first two of `parts` elements.
void reply_with_entry(reply_writer& reply, const stream_entry& entry, std::size_t parts = 2);
/// An array of up to `count` entries, from `first` to no further than `last`.
void reply_with_entries(reply_writer& reply, const entry_log& entries, entry_log::iterator first, std::size_t count,
                        stream_id last = stream_id::max());

/// The milliseconds since a time, which the clock may have gone back behind.
constexpr unix_ms time_since(unix_ms then, unix_ms now) { return then < now ? now - std::max<unix_ms>(then, 0) : 0; }

}  // namespace strandkv::store
