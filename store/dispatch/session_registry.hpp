#pragma once

#include <cstdint>
#include <map>

#include "store/dispatch/session.hpp"
#include "store/support/scheduler.hpp"

namespace strandkv::store {

/// The connected clients. Their owners add and remove them.
class session_registry {
 public:
  hook<session&> on_open;
  /// RESET, and also just before `on_close`: each feature drops what it keeps for the session.
  hook<session&> on_reset;
  hook<session&> on_close;
  /// A session's owner calls this before it sends replies, and now and then while it cannot.
  hook<session&> on_buffers_changed;

  void add(session& client, unix_ms now) {
    client.id = ++last_id_;
    client.created_at = client.active_at = now;
    by_id_.emplace(client.id, &client);
    on_open(client);
  }

  void remove(session& client) {
    on_reset(client);
    on_close(client);
    by_id_.erase(client.id);
  }

  session* find(std::uint64_t id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? nullptr : found->second;
  }
  const std::map<std::uint64_t, session*>& by_id() const { return by_id_; }

 private:
  std::map<std::uint64_t, session*> by_id_;
  std::uint64_t last_id_ = 0;
};

}  // namespace strandkv::store
