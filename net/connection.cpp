#include "net/connection.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/container/static_vector.hpp>

#include "net/connection_set.hpp"
#include "net/endpoints.hpp"

namespace strandkv::net {
namespace {

using store::session_state;

constexpr std::size_t most_pieces = 32;

/// The next bytes of `output`, for one gathered write.
auto gather(const proto::output_buffer& output) {
  std::array<std::string_view, most_pieces> pieces;
  boost::container::static_vector<asio::const_buffer, most_pieces> buffers;
  for (const std::string_view piece : std::span{pieces}.first(output.peek(pieces))) {
    buffers.emplace_back(piece.data(), piece.size());
  }
  return buffers;
}

}  // namespace

connection::connection(stream_socket socket, std::shared_ptr<asio::ssl::context> tls, connection_set& owner)
    : resp_session{owner.requests()}, stream_{std::move(socket), std::move(tls)}, owner_{owner} {}

void connection::start() {
  if (!stream_.is_encrypted()) return read();
  shaking_hands_ = reading_ = writing_ = true;
  stream_.async_handshake(owner_.strand().bind([self = shared_from_this()](error_code error) {
    if (self->closed_) return;
    if (error) return self->owner_.refuse_handshake(*self, error);
    self->shaking_hands_ = self->reading_ = self->writing_ = false;
    self->wake();
  }));
}

void connection::read() {
  // A client that only waits for its turn is not read from, so that TCP slows it down. One that waits for anything
  // else is: it may be unable to take its replies until it has sent everything, or it may disconnect.
  if (closed_ || reading_ || input_ended_ || paused_by_ == pause::yielded || is_ending()) return;
  reading_ = true;
  const std::span<char> room = input_room();
  stream_.visit([&](auto& stream) {
    stream.async_read_some(asio::buffer(room.data(), room.size()),
                           owner_.strand().bind([self = shared_from_this()](error_code error, std::size_t count) {
                             self->on_read(error, count);
                           }));
  });
}

void connection::on_read(error_code error, std::size_t count) {
  reading_ = false;
  if (closed_) return;
  if (error == asio::error::operation_aborted) return read();  // By `trim`.
  input_ended_ = error.failed();
  bytes_received_ += count;
  ++reads_;
  owner_.traffic().count_read(count);
  if (!input_arrived(count)) return owner_.refuse_input(*this);
  wake();
  execute();
}

void connection::execute() {
  if (closed_) return;
  paused_by_ = run_requests(sealed_.size());
  // A client that has gone must not be served an element that it will never see.
  if (input_ended_ && waits_idly()) set_state(session_state::closing);
}

void connection::resume() {
  if (can_run_again()) execute();
}

void connection::wake() { owner_.flush().add(*this); }

void connection::hold_until(store::log_offset barrier) {
  if (closed_ || held) return;
  owner_.sessions().on_buffers_changed(*this);
  // A stalled log lowers the barrier for new replies, but those before them in the buffer still have to wait.
  if (output().size() != open_covered_) open_barrier_ = std::max(open_barrier_, barrier);
  open_covered_ = output().size();
}

bool connection::release(store::log_offset safe) {
  if (state() == session_state::killed && !held) close();
  while (!closed_ && !writing_) {
    if (sealed_.empty()) {
      // Bytes that came after `hold_until` have no barrier yet. They have asked for the next flush.
      if (held || output().empty() || output().size() != open_covered_) break;
      seal();
    }
    if (sealed_barrier_ > safe) break;
    write();
  }
  if (closed_ || held) return false;
  if (is_finished()) {
    close();
  } else if (can_run_again()) {
    wake();
  }
  return !writing_ && !sealed_.empty();
}

void connection::seal() {
  std::swap(sealed_, output());
  sealed_barrier_ = open_barrier_;
  open_covered_ = 0;
  // A client that is never quiet would otherwise keep the room of its longest reply.
  constexpr std::size_t most_room_kept = std::size_t{1024} * 1024;
  if (sealed_.capacity() > std::max(most_room_kept, 8 * sealed_.size())) sealed_.tail().set_capacity(0);
}

void connection::write() {
  if (output_ended_) return sealed_.clear();
  if (!stream_.is_encrypted()) {
    // Nearly always the kernel takes everything at once, and the reactor is not involved.
    error_code error;
    const std::size_t count = stream_.socket().write_some(gather(sealed_), error);
    on_written(error == asio::error::would_block ? error_code{} : error, count);
  }
  if (!sealed_.empty()) write_rest();
}

void connection::write_rest() {
  writing_ = true;
  stream_.visit([this](auto& stream) {
    stream.async_write_some(gather(sealed_),
                            owner_.strand().bind([self = shared_from_this()](error_code error, std::size_t count) {
                              self->writing_ = false;
                              if (self->closed_) return;
                              self->on_written(error, count);
                              self->sealed_.empty() ? self->wake() : self->write_rest();
                            }));
  });
}

void connection::on_written(error_code error, std::size_t count) {
  bytes_sent_ += count;
  owner_.traffic().count_write(count);
  // A client that is still taking a long reply is not idle.
  if (count > 0) active_at = owner_.now();
  output_ended_ = error.failed();
  sealed_.consume(output_ended_ ? sealed_.size() : count);
}

bool connection::can_run_again() const {
  if (state() != session_state::ready || paused_by_ == pause::needs_input) return false;
  return paused_by_ != pause::output_full || sealed_.empty();
}

bool connection::is_finished() const {
  const bool has_said_all = input_ended_ && paused_by_ == pause::needs_input;
  return (has_said_all || state() == session_state::closing) && sealed_.empty() && output().empty();
}

void connection::close() {
  if (held) return set_state(session_state::killed);
  if (std::exchange(closed_, true)) return;
  // The notice is written at once if there is room for it. The answer is not waited for.
  if (stream_.is_encrypted() && !writing_)
    stream_.async_say_goodbye(owner_.strand().bind([self = shared_from_this()](error_code) {}));
  error_code ignored;
  stream_.socket().close(ignored);
  owner_.remove(*this);
}

void connection::trim() {
  if (writing_ || !sealed_.empty() || !output().empty()) return;
  sealed_ = {};
  output() = {};
  shrink_input();
  // The pending read holds the buffer, so it has to start again.
  error_code ignored;
  if (input_is_oversized()) stream_.socket().cancel(ignored);
}

store::transport_details connection::describe() const { return describe_socket(stream_.socket()); }

store::buffer_usage connection::buffers() const {
  return {.input_bytes = input_size(),
          .input_capacity = input_capacity(),
          .output_bytes = sealed_.size() + output().size(),
          .output_capacity = sealed_.capacity() + output().capacity(),
          .bytes_received = bytes_received_,
          .bytes_sent = bytes_sent_,
          .reads = reads_};
}

}  // namespace strandkv::net
