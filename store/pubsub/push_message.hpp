#pragma once

#include <array>
#include <utility>

#include "proto/resp_writer.hpp"
#include "store/dispatch/session.hpp"

namespace strandkv::store {

/// A message for any number of clients. It is encoded at most once per protocol, and the clients share the bytes.
template <class Write>
class push_message {
 public:
  explicit push_message(Write write) : write_{std::move(write)} {}

  void send_to(session& client) {
    proto::shared_bytes_ptr& bytes = encoded_[client.version() == proto::protocol::resp3 ? 1 : 0];
    if (!bytes) bytes = proto::encode_shared(client.version(), write_);
    client.push(bytes);
  }

 private:
  Write write_;
  std::array<proto::shared_bytes_ptr, 2> encoded_;
};

}  // namespace strandkv::store
