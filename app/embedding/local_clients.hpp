#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <strandkv/detail/operation.hpp>

#include "app/embedding/courier.hpp"
#include "net/reactor.hpp"

namespace strandkv::app {

class local_session;

/// The clients that the host brings: its calls, its sessions and the sockets that it accepted. They wait here until
/// the server is ready. But for `strand`, `calls` and `new_key`, call it on the strand.
class local_clients {
 public:
  explicit local_clients(net::reactor& reactor);

  const net::command_strand& strand() const { return reactor_.strand(); }
  courier& calls() { return courier_; }
  /// Names a session, which comes to exist with its first call.
  std::uint64_t new_key() { return ++last_key_; }

  void start_serving();
  /// Fails all calls, now and from now on.
  void stop();
  /// The host's loop is being destroyed: fails the calls, so that the loop has their handlers.
  void release_calls();

  void adopt(net::stream_socket socket);
  void notice_cancellation(const detail::operation& call) const;
  /// Undoes what a cancelled call took, if that can be done, and completes it again.
  void take_back(detail::operation_ptr call);
  void end_session(std::uint64_t key);

  /// For the sessions.
  bool is_serving() const { return phase_ == phase::serving; }
  store::core& parts() const { return reactor_.engine().parts(); }
  net::flush_stage& flush() const { return reactor_.flush(); }
  void forget(std::uint64_t key) { sessions_.erase(key); }
  void complete(detail::operation_ptr call) { courier_.bring_back(std::move(call)); }
  /// Completes it with no reply.
  void fail(detail::operation_ptr call, boost::system::error_code why);

 private:
  enum class phase : std::uint8_t { waiting, serving, stopped };

  void add(detail::operation_ptr call);
  std::shared_ptr<local_session> find(std::uint64_t key) const;
  std::shared_ptr<local_session> open(std::uint64_t key, bool borrowed);
  local_session& spare();

  net::reactor& reactor_;
  courier courier_{reactor_.strand(), [this](detail::operation_ptr call) { add(std::move(call)); }};
  phase phase_ = phase::waiting;
  std::atomic<std::uint64_t> last_key_ = 0;
  std::map<std::uint64_t, std::shared_ptr<local_session>> sessions_;
  std::shared_ptr<local_session> spare_;
  std::vector<net::stream_socket> waiting_sockets_;
};

}  // namespace strandkv::app
