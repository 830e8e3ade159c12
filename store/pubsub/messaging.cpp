#include "store/pubsub/messaging.hpp"

#include "store/core.hpp"
#include "store/pubsub/pubsub_commands.hpp"
#include "store/pubsub/tracking_commands.hpp"

namespace strandkv::store {

messaging::messaging(core& parts, broker& hub)
    : hub_{hub}, notifier_{parts.keys, hub_, parts.settings}, tracker_{parts} {
  add_pubsub_commands(parts.commands, hub_);
  add_tracking_commands(parts.commands, tracker_, parts.sessions);
  parts.sessions.on_reset.add([this](session& client) { hub_.unsubscribe_all(client); });
  parts.info.add("stats", [this](info_writer& out) {
    out.field("pubsub_channels", hub_.topics(topic_kind::channel).by_name().size());
    out.field("pubsub_patterns", hub_.topics(topic_kind::pattern).by_name().size());
    out.field("pubsubshard_channels", hub_.topics(topic_kind::shard_channel).by_name().size());
  });
}

}  // namespace strandkv::store
