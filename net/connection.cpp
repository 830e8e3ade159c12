#include "net/connection.hpp"

#include <algorithm>
#include <utility>

#include "net/connection_set.hpp"
#include "net/endpoints.hpp"

namespace strandkv::net {

using store::session_state;

connection::connection(stream_socket socket, std::shared_ptr<asio::ssl::context> tls, io_thread* thread,
                       connection_set& owner)
    : resp_session{owner.requests()},
      details_{describe_socket(socket)},
      channel_{std::move(socket), std::move(tls), owner.strand(), thread, owner.trace()},
      owner_{owner} {}

void connection::start() {
  channel_.set_client_id(id);
  if (channel_.is_encrypted()) return shake_hands();
  read();
}

void connection::read() {
  // A client that only waits for its turn is not read from, so that TCP slows it down. One that waits for anything
  // else is: it may be unable to take its replies until it has sent everything, or it may disconnect.
  if (closed_ || reading_ || input_ended_ || paused_by_ == pause::yielded || is_ending()) return;
  reading_ = true;
  const std::span<char> room = input_room();
  // An I/O thread also parses what it reads.
  if (thread() != nullptr && paused_by_ == pause::needs_input) lend_parser();
  channel_.read(shared_from_this(), room);
}

void connection::on_read(error_code error, std::size_t count) {
  reading_ = false;
  if (closed_) return;
  // A read that `trim` has aborted is simply started again. Any other error is the end of the input.
  input_ended_ = error && error != asio::error::operation_aborted;
  bytes_received_ += count;
  ++reads_;
  owner_.traffic().count_read(count);
  if (!input_arrived(count)) return owner_.refuse_input(*this);
  // Even a read that completes no request needs a flush, as that starts the next read.
  wake();
  const bool was_answered = !has_unsent_replies();
  const std::uint64_t earlier_commands = commands_run;
  execute();
  note_pace(was_answered && commands_run == earlier_commands + 1 && input_size() == 0);
}

void connection::execute() {
  if (closed_) return;
  owner_.trace().enclose(stage::execute, id, [this] { paused_by_ = run_requests(outbox_.sealed().size()); });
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
  outbox_.hold_until(output(), barrier);
}

bool connection::release(store::log_offset safe) {
  if (state() == session_state::killed && !held) close();
  // A write that ends at once lets this go round again, for the replies that came while the sealed ones waited.
  while (!closed_ && !writing_) {
    if (!held) outbox_.try_seal(output());
    if (!outbox_.may_send(safe)) break;
    write();
  }
  if (closed_ || held) return false;
  if (is_finished()) {
    close();
  } else if (can_run_again()) {
    wake();
  }
  return !writing_ && !outbox_.sealed().empty();
}

void connection::after_replies() {
  // While its reply waits for a sync, such a client sends nothing, and Asio's try would be a system call for nothing.
  if (!awaits_reply_ || outbox_.sealed().empty()) read();
}

void connection::write() {
  awaits_reply_ = false;
  if (output_ended_) return outbox_.sealed().clear();
  writing_ = true;
  // Nearly always the kernel takes everything at once, and the reactor is not involved.
  channel_.try_write(shared_from_this(), outbox_.sealed());
}

void connection::on_written(error_code error, std::size_t count) {
  if (closed_) return;
  bytes_sent_ += count;
  owner_.traffic().count_write(count);
  // A client that is still taking a long reply is not idle.
  if (count > 0) active_at = owner_.now();
  output_ended_ = error.failed();
  proto::output_buffer& unsent = outbox_.sealed();
  unsent.consume(output_ended_ ? unsent.size() : count);
  // A short write: the rest has to wait for room in the socket.
  if (!unsent.empty()) return channel_.write_when_ready(shared_from_this(), unsent);
  writing_ = false;
  if (!output().empty() || can_run_again() || is_finished()) wake();
}

void connection::shake_hands() {
  // The handshake both reads and writes, so nothing else may.
  shaking_hands_ = reading_ = writing_ = true;
  channel_.shake_hands(shared_from_this());
}

void connection::on_handshake(error_code error) {
  if (closed_) return;
  if (error) return owner_.refuse_handshake(*this, error);
  if (const auto name = channel_.certified_name()) owner_.engine().log_in_by_certificate(*this, *name);
  shaking_hands_ = reading_ = writing_ = false;
  wake();
}

void connection::note_pace(bool came_alone) {
  constexpr std::uint64_t convincing_run = 8;
  lone_requests_ = came_alone ? lone_requests_ + 1 : 0;
  awaits_reply_ = lone_requests_ >= convincing_run;
}

bool connection::can_run_again() const {
  if (state() != session_state::ready || paused_by_ == pause::needs_input) return false;
  return paused_by_ != pause::output_full || outbox_.sealed().empty();
}

bool connection::is_finished() const {
  const bool has_said_all = input_ended_ && paused_by_ == pause::needs_input;
  return (has_said_all || state() == session_state::closing) && !has_unsent_replies();
}

void connection::close() {
  if (held) return set_state(session_state::killed);
  if (std::exchange(closed_, true)) return;
  channel_.close(shared_from_this(), /*say_goodbye=*/!writing_);
  owner_.remove(*this);
}

void connection::trim() {
  if (writing_ || has_unsent_replies()) return;
  for (proto::output_buffer* const each : {&outbox_.sealed(), &output()}) {
    owner_.requests().garbage().dispose(std::move(std::exchange(*each, {}).tail()));
  }
  shrink_input();
  // The pending read holds the buffer, so it has to start again.
  if (input_is_oversized()) channel_.cancel(shared_from_this());
}

store::buffer_usage connection::buffers() const {
  return {.input_bytes = input_size(),
          .input_capacity = input_capacity(),
          .output_bytes = outbox_.sealed().size() + output().size(),
          .output_capacity = outbox_.sealed().capacity() + output().capacity(),
          .bytes_received = bytes_received_,
          .bytes_sent = bytes_sent_,
          .reads = reads_};
}

}  // namespace strandkv::net
