#pragma once

#include "store/pubsub/broker.hpp"
#include "store/pubsub/key_tracker.hpp"
#include "store/pubsub/keyspace_notifier.hpp"

namespace strandkv::store {

/// All that is pushed to clients: pub/sub, keyspace notifications and the invalidations of client-side caching.
class messaging {
 public:
  messaging(core& parts, broker& hub);

 private:
  broker& hub_;
  keyspace_notifier notifier_;
  key_tracker tracker_;
};

}  // namespace strandkv::store
