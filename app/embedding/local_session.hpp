#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string_view>
#include <vector>

#include <strandkv/detail/operation.hpp>

#include "app/embedding/reply_builder.hpp"
#include "net/flush_stage.hpp"

namespace strandkv::app {

/// What `net::connection` is for a socket, for calls from the host: it feeds their commands to the dispatcher, and
/// holds each result back until the log is safe as far as the result depends on it. Call it on the strand, and never
/// from inside a command.
class local_session final : public store::session,
                            public net::flush_participant,
                            public std::enable_shared_from_this<local_session> {
 public:
  /// One that is `borrowed` serves calls that belong to no session, for as long as they leave no state on it.
  local_session(local_clients& owner, std::uint64_t key, bool borrowed);

  std::uint64_t key() const { return key_; }
  /// Whether a call would find it like a new one, and not wait behind another.
  bool is_like_new() const;

  void add(detail::operation_ptr call);
  /// Does all that can be done now.
  void advance();
  /// Some call has been cancelled.
  void notice_cancellation();
  /// Puts a message back for the next receiver.
  void unreceive(reply value);
  /// No more calls will come. It closes once it has finished those that it has.
  void retire();
  /// Cancels all calls, and retires.
  void abandon();
  /// The server has stopped: closes, and fails every call that is left.
  void stop();
  void fail_calls();
  /// Fails the calls whose results wait for the log.
  void fail_finished(boost::system::error_code why);

  store::transport_details describe() const override { return {.address = "in-process:0"}; }
  store::buffer_usage buffers() const override;

 private:
  struct outcome {
    detail::operation_ptr call;
    store::log_offset barrier;
  };
  struct message {
    reply value;
    std::size_t bytes;
    store::log_offset barrier;
  };

  void wake() override;
  void resume() override { advance(); }
  void hold_until(store::log_offset barrier) override;
  bool release(store::log_offset safe) override;

  void run_commands();
  void submit_next_command();
  void submit_undo(const store::command* target);
  void collect_reply();
  void drop_cancelled_calls();
  void stop_blocking();
  void match_messages();
  void finish(detail::operation_ptr call, store::log_offset barrier);
  void settle();
  void close(boost::system::error_code why);
  void fail_unfinished(boost::system::error_code why);

  local_clients& owner_;
  store::core& parts_;
  std::uint64_t key_;
  reply_builder builder_;
  std::vector<std::string_view> words_;

  /// The first one is running.
  std::deque<detail::operation_ptr> requests_;
  std::deque<detail::operation_ptr> receivers_;
  std::deque<outcome> finished_;
  std::deque<message> inbox_;
  std::size_t inbox_bytes_ = 0;

  bool borrowed_;
  bool awaits_reply_ = false;
  bool has_cancelled_calls_ = false;
  bool retired_ = false;
  bool closed_ = false;
};

}  // namespace strandkv::app
