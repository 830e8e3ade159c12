#include "app/embedding/local_clients.hpp"

#include <utility>

#include <strandkv/error.hpp>

#include "app/embedding/local_session.hpp"
#include "app/embedding/undo_pop.hpp"

namespace strandkv::app {
namespace {

/// Puts back what a cancelled pop took. If that fails, the caller gets the elements after all.
class undo_operation final : public detail::operation {
 public:
  undo_operation(request undo, detail::operation_ptr pop) : operation{{}, std::move(undo)}, pop_{std::move(pop)} {
    undoes_pop = true;
  }

  void deliver(detail::operation_ptr /*self*/) override {
    if (!error) {
      pop_->error = boost::asio::error::operation_aborted;
      pop_->result = {};
    }
    app::deliver(std::move(pop_));
  }

 private:
  detail::operation_ptr pop_;
};

}  // namespace

local_clients::local_clients(net::reactor& reactor) : reactor_{reactor} {
  parts().on_writes_discarded.add([this] {
    for (const auto& [key, client] : sessions_) client->fail_finished(errc::session_closed);
  });
}

void local_clients::fail(detail::operation_ptr call, boost::system::error_code why) {
  call->error = why;
  call->result = {};
  complete(std::move(call));
}

void local_clients::start_serving() {
  if (phase_ != phase::waiting) return;
  phase_ = phase::serving;
  for (net::stream_socket& socket : std::exchange(waiting_sockets_, {})) adopt(std::move(socket));
  // In slices, as each call that came early has a session of its own.
  for (const auto& entry : sessions_) courier_.do_in_turn([client = entry.second] { client->advance(); });
}

void local_clients::stop() {
  phase_ = phase::stopped;
  waiting_sockets_.clear();
  spare_.reset();
  for (const auto& [key, client] : std::exchange(sessions_, {})) client->stop();
}

void local_clients::release_calls() {
  phase_ = phase::stopped;
  courier_.drain();
  for (const auto& [key, client] : sessions_) {
    // A suspended script still refers to the words of its call.
    if (!client->held) client->fail_calls();
  }
}

void local_clients::add(detail::operation_ptr call) {
  if (phase_ == phase::stopped) return fail(std::move(call), errc::stopped);
  std::uint64_t& key = call->target.session;
  if (key == 0) {
    local_session& client = spare();
    key = client.key();
    return client.add(std::move(call));
  }
  std::shared_ptr<local_session> client = find(key);
  if (!client) client = open(key, /*borrowed=*/false);
  client->add(std::move(call));
}

/// Nearly every call ends at once and leaves nothing behind, so one session serves them all in turn.
local_session& local_clients::spare() {
  if (spare_ && spare_->is_like_new()) return *spare_;
  if (spare_) spare_->retire();
  spare_ = open(new_key(), /*borrowed=*/true);
  return *spare_;
}

void local_clients::adopt(net::stream_socket socket) {
  if (phase_ == phase::waiting) {
    waiting_sockets_.push_back(std::move(socket));
  } else if (phase_ == phase::serving) {
    reactor_.connections().admit(std::move(socket), /*tls=*/nullptr);
  }
}

void local_clients::notice_cancellation(const detail::operation& call) const {
  if (const std::shared_ptr<local_session> client = find(call.target.session)) client->notice_cancellation();
}

void local_clients::take_back(detail::operation_ptr call) {
  if (call->asked) {
    std::optional<request> undo = undo_pop(parts().commands, *call->asked, call->result, call->database);
    return undo ? add(std::make_shared<undo_operation>(std::move(*undo), std::move(call))) : complete(std::move(call));
  }
  const std::shared_ptr<local_session> client = find(call->target.session);
  if (!client) return complete(std::move(call));
  client->unreceive(std::move(call->result));
  fail(std::move(call), boost::asio::error::operation_aborted);
}

void local_clients::end_session(std::uint64_t key) {
  courier_.do_in_turn([this, key] {
    if (const std::shared_ptr<local_session> client = find(key)) client->abandon();
  });
}

std::shared_ptr<local_session> local_clients::find(std::uint64_t key) const {
  const auto found = sessions_.find(key);
  return found == sessions_.end() ? nullptr : found->second;
}

std::shared_ptr<local_session> local_clients::open(std::uint64_t key, bool borrowed) {
  return sessions_[key] = std::make_shared<local_session>(*this, key, borrowed);
}

}  // namespace strandkv::app
