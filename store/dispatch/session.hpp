#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "proto/output_buffer.hpp"
#include "proto/resp_writer.hpp"
#include "store/dispatch/command.hpp"
#include "store/dispatch/stored_arguments.hpp"
#include "store/support/clock.hpp"

namespace strandkv::store {

/// The commands between MULTI and EXEC.
struct transaction_state {
  struct queued_command {
    const command* target;
    stored_arguments args;
  };

  bool open = false;
  /// A command was refused while it was being queued, so EXEC will refuse too.
  bool failed = false;
  /// A watched key changed, so EXEC will do nothing.
  bool conflicted = false;
  std::size_t watched_keys = 0;
  std::vector<queued_command> queue;
  std::size_t queued_bytes = 0;
  /// Those of all queued commands together.
  command_flag flags = command_flag::none;
};

struct subscription_counts {
  std::size_t channels = 0;
  std::size_t patterns = 0;
  std::size_t shard_channels = 0;

  bool any() const { return (channels | patterns | shard_channels) != 0; }
};

/// What CLIENT TRACKING chose.
struct tracking_options {
  bool on = false;
  bool broadcast = false;
  bool opt_in = false;
  bool opt_out = false;
  bool no_loop = false;
  /// CLIENT CACHING turned the rule around for the next command.
  bool excepted = false;
  bool redirect_broken = false;
  /// The id of the client that gets the invalidations instead, or zero.
  std::uint64_t redirect = 0;
};

enum class session_role : std::uint8_t { client, replica, primary };

struct user_account;

/// For CLIENT LIST.
struct transport_details {
  std::string address{};
  std::string local_address{};
  std::int64_t descriptor = -1;
  bool is_unix_socket = false;
  /// Over loopback, a Unix socket or no socket at all.
  bool is_local = true;
};

struct buffer_usage {
  std::size_t input_bytes = 0;
  std::size_t input_capacity = 0;
  std::size_t output_bytes = 0;
  std::size_t output_capacity = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t reads = 0;
};

enum class session_state : std::uint8_t {
  ready,
  /// Its command has begun and waits for something, as BLPOP does. A disconnect cancels it.
  blocked,
  /// A gate put its next command off.
  deferred,
  /// It takes no more commands, and closes once its replies have left.
  closing,
  /// It closes without further replies.
  killed,
};

enum class reply_mode : std::uint8_t { on, off, skip_next, skip };

/// One client as the engine sees it. A subclass connects it to a socket, a test or a log that is being replayed.
/// Features with much to keep per client, such as subscriptions, keep it themselves, by the session's address.
class session {
 public:
  session(const session&) = delete;
  session& operator=(const session&) = delete;
  virtual ~session() = default;

  std::uint64_t id = 0;
  std::size_t database = 0;
  session_role role = session_role::client;
  /// Null for the server's own sessions, which may do anything.
  const user_account* user = nullptr;
  bool authenticated = true;
  bool no_touch = false;
  bool no_evict = false;
  bool monitoring = false;
  /// Means something only while it is `deferred`.
  bool deferred_by_pause = false;
  /// It runs, or has been told of, a script that is suspended half-way. Until the script ends, its owner leaves its
  /// output where it is, runs none of its commands, and neither removes nor destroys it.
  bool held = false;
  reply_mode replying = reply_mode::on;
  transaction_state transaction;
  subscription_counts subscriptions;
  tracking_options tracking;
  /// The bytes of the names that it subscribes to, watches and waits for.
  std::size_t name_bytes = 0;
  /// The bytes that are kept for a replica alone and are not in its output yet. They count towards its output limit.
  std::size_t owed_bytes = 0;
  /// The least size of a reply that was refused as too big to build. It counts against the output limit all the same.
  std::size_t refused_reply_bytes = 0;
  const command* last_command = nullptr;
  std::uint64_t commands_run = 0;
  unix_ms created_at = 0;
  unix_ms active_at = 0;
  std::string name;
  std::string library_name;
  std::string library_version;

  /// Where the replies to its commands go.
  reply_writer& replies() { return *replies_; }
  /// The bytes that its owner has not taken yet.
  std::size_t output_size() const { return output_.size(); }
  proto::protocol version() const { return replies_->version(); }

  /// Sends a message that answers no command, encoded for the session's `version`. One that is sent during the
  /// session's own command follows that command's reply.
  void push(const proto::shared_bytes_ptr& message);

  session_state state() const { return state_; }
  bool is_ending() const { return state_ >= session_state::closing; }
  bool is_blocked_or_deferred() const { return state_ == session_state::blocked || state_ == session_state::deferred; }
  /// Whether a disconnect is to cancel what it waits for, rather than let it finish.
  bool waits_idly() const {
    return state_ == session_state::blocked || (state_ == session_state::deferred && deferred_by_pause);
  }
  /// An ending session stays so. Closing itself happens later, so any session can be given any state at any time.
  void set_state(session_state state);

  /// These bracket each reply, to keep pushed messages out of it and to honour CLIENT REPLY.
  void begin_reply() {
    in_reply_ = true;
    reply_start_ = output_.end();
  }
  void end_reply() {
    in_reply_ = false;
    if (replying != reply_mode::on || !held_pushes_.empty()) end_unusual_reply();
  }

  /// Gives up the buffer that a word of the running command lies in, if the word nearly fills it. Else null.
  virtual proto::shared_bytes_ptr give_word(std::string_view /*word*/) { return {}; }

  virtual transport_details describe() const { return {}; }
  virtual buffer_usage buffers() const {
    return {.output_bytes = output_.size(), .output_capacity = output_.capacity()};
  }

 protected:
  session() = default;

  /// The session has new output or a new state, which its owner is to look at in the next flush.
  virtual void wake() = 0;

  proto::output_buffer& output() { return output_; }
  const proto::output_buffer& output() const { return output_; }
  /// For an owner that wants replies in another form than RESP.
  void redirect_replies(reply_writer& writer) { replies_ = &writer; }

 private:
  void end_unusual_reply();

  session_state state_ = session_state::ready;
  bool in_reply_ = false;
  proto::output_buffer output_;
  proto::resp_writer resp_{output_};
  reply_writer* replies_ = &resp_;
  proto::output_buffer::position reply_start_;
  std::vector<proto::shared_bytes_ptr> held_pushes_;
};

}  // namespace strandkv::store
