#pragma once

#include <cstdint>
#include <memory>

#include "net/flush_stage.hpp"
#include "net/outbox.hpp"
#include "net/socket_channel.hpp"
#include "store/dispatch/resp_session.hpp"

namespace strandkv::net {

class connection_set;

/// One client on a socket. It decides when to read, when to run commands and when to write.
/// As a session it is a client to the engine; as a participant, to the flush stage; and as a user, to its socket.
///
/// While the session is `held`, a suspended script may be half-way through a reply, so its buffer is left alone.
class connection final : public store::resp_session,
                         public flush_participant,
                         public socket_user,
                         public std::enable_shared_from_this<connection> {
 public:
  connection(stream_socket socket, std::shared_ptr<asio::ssl::context> tls, io_thread* thread, connection_set& owner);

  void start();
  bool is_shaking_hands() const { return shaking_hands_; }
  io_thread* thread() const { return channel_.thread(); }
  /// Drops the socket and the session now. Never call it from inside a command.
  void close();
  /// Gives back the buffers of a client that has gone quiet.
  void trim();

  store::transport_details describe() const override { return details_; }
  store::buffer_usage buffers() const override;

 private:
  // The way in, in the order of the calls.
  void read();
  void on_read_by_thread(std::size_t count) override { parse_ahead(count); }
  void on_read(error_code error, std::size_t count) override;
  void execute();

  // The way out: `wake` asks for a flush, which calls the next four. `release` leads to `write`.
  void wake() override;
  void resume() override;
  void hold_until(store::log_offset barrier) override;
  bool release(store::log_offset safe) override;
  /// Asio tries a read at once before it waits. This late, that no longer delays a reply, and often finds the next
  /// request there already.
  void after_replies() override;
  void write();
  void on_written(error_code error, std::size_t count) override;

  // For TLS, before the first read.
  void shake_hands();
  void on_handshake(error_code error) override;

  /// Whether requests wait in the input, and what stopped them is over.
  bool can_run_again() const;
  void note_pace(bool came_alone);
  bool has_unsent_replies() const { return !outbox_.sealed().empty() || !output().empty(); }
  bool is_finished() const;

  store::transport_details details_;
  socket_channel channel_;
  connection_set& owner_;
  pause paused_by_ = pause::needs_input;
  outbox outbox_;

  std::uint64_t bytes_received_ = 0;
  std::uint64_t bytes_sent_ = 0;
  std::uint64_t reads_ = 0;
  /// How many requests in a row came alone, each after the reply to the last.
  std::uint64_t lone_requests_ = 0;
  /// The last request was one of a long run of those, and nothing has been written since.
  bool awaits_reply_ = false;
  bool shaking_hands_ = false;
  /// At most one read and one write are under way at a time.
  bool reading_ = false;
  bool writing_ = false;
  /// The client will send no more, but may still wait for its replies.
  bool input_ended_ = false;
  /// The client has gone. What it sent still runs, but the replies are dropped.
  bool output_ended_ = false;
  bool closed_ = false;
};

}  // namespace strandkv::net
