#include "store/commands/streams/stream_commands.hpp"

#include "store/commands/streams/stream_handler.hpp"
#include "store/core.hpp"

namespace strandkv::store {

stream_settings::stream_settings(setting_registry& registry)
    : node_max_entries{registry,
                       {.name = "stream-node-max-entries",
                        .summary = "The most entries in a chunk of a stream, the unit that `~` trims; 0 is no limit."},
                       {.initial = chunk_limits{}.entries}},
      node_max_bytes{
          registry,
          {.name = "stream-node-max-bytes", .summary = "The size at which a chunk of a stream is full; 0 is no limit."},
          {.initial = chunk_limits{}.bytes, .written_as = notation::bytes}},
      idmp_duration{registry,
                    {.name = "stream-idmp-duration",
                     .summary = "For how many seconds a new stream recognises a message that is sent again."},
                    {.initial = idempotency_limits{}.duration, .min = 1, .max = idempotency_limits::longest_duration}},
      idmp_max_size{registry,
                    {.name = "stream-idmp-maxsize",
                     .summary = "How many messages of each producer a new stream recognises when they are sent again."},
                    {.initial = idempotency_limits{}.max_size, .min = 1, .max = idempotency_limits::largest_size}} {}

stream_commands::stream_commands(core& parts, blocked_clients& blocking) : settings_{parts.settings} {
  add_stream_append_commands(parts.commands, settings_);
  add_stream_state_commands(parts.commands);
  add_stream_delete_commands(parts.commands);
  add_stream_range_commands(parts.commands);
  add_stream_read_commands(parts.commands, blocking);
  add_stream_claim_commands(parts.commands, blocking);
  add_stream_group_commands(parts.commands, settings_, blocking);
  add_stream_info_commands(parts.commands);
  add_stream_pending_commands(parts.commands);
}

}  // namespace strandkv::store
