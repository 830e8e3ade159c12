#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/value.hpp"
#include "store/support/clock.hpp"
#include "store/support/engine_host.hpp"

namespace strandkv::store {

struct target_address {
  bool operator==(const target_address&) const = default;

  std::string host;
  std::uint16_t port = 0;
};

/// A connection to a server that keys are sent to. It only collects what happens, for its user to look at in a flush.
class target_link {
 public:
  target_link(engine_host& host, target_address address);
  target_link(const target_link&) = delete;
  target_link& operator=(const target_link&) = delete;
  ~target_link() = default;

  const target_address& address() const { return address_; }
  void send(std::string_view bytes) { link_->send(bytes); }
  std::size_t unsent_bytes() const { return link_->unsent_bytes(); }
  /// The next reply, if it has come.
  std::optional<proto::value> take_reply();
  /// No further reply will come.
  bool broken() const { return broken_; }
  /// Fit for another user.
  bool is_quiet() const { return !broken_ && input_.empty(); }

 private:
  target_address address_;
  std::string input_;
  std::size_t taken_ = 0;
  bool broken_ = false;
  std::unique_ptr<peer_link> link_;
};

/// Keeps links open for a while, as keys are usually moved by many calls in a row.
class link_pool {
 public:
  explicit link_pool(engine_host& host) : host_{host} {}

  std::unique_ptr<target_link> take(const target_address& address);
  void put_back(std::unique_ptr<target_link> link, unix_ms now);
  void close_stale(unix_ms now);
  std::size_t size() const { return idle_.size(); }

 private:
  struct idle_link {
    std::unique_ptr<target_link> link;
    unix_ms since;
  };

  engine_host& host_;
  std::vector<idle_link> idle_;
};

}  // namespace strandkv::store
