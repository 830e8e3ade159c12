#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <vector>

#include "net/alarm_timer.hpp"
#include "net/command_strand.hpp"
#include "net/io_thread_set.hpp"
#include "net/trace/loop_trace.hpp"
#include "store/engine.hpp"
#include "store/support/rate_meter.hpp"

namespace strandkv::net {

/// A client as the flush stage sees it.
class flush_participant {
 public:
  virtual ~flush_participant() = default;

  /// Runs commands that were waiting for their turn.
  virtual void resume() = 0;
  /// What it has been told so far depends on the log up to `barrier`.
  virtual void hold_until(store::log_offset barrier) = 0;
  /// Sends what depends on no more than `safe`. Returns whether something still waits for the log.
  virtual bool release(store::log_offset safe) = 0;
  /// All replies that this flush could release have been sent.
  virtual void after_replies() {}

 private:
  friend class flush_stage;
  /// Whether it is in the lists of those names.
  bool is_pending_ = false;
  bool is_waiting_ = false;
};

/// Redis's `beforeSleep`. Commands only fill buffers; once the ready clients have all run, one posted handler writes
/// the log and then the replies. So a batch of clients costs one write of the log, and at most one sync.
class flush_stage {
 public:
  flush_stage(const command_strand& strand, io_thread_set& threads, loop_trace& trace, store::engine& engine);

  /// Many requests make one run.
  void request();
  /// For timeouts, which need a flush even if no client speaks. Only the earliest is remembered.
  void request_after(std::chrono::milliseconds delay);
  /// Has the next flush attend to `client`.
  template <class Client>
  void add(Client& client) {
    if (!std::exchange(client.is_pending_, true)) pending_.push_back(client.shared_from_this());
    request();
  }

  /// Sends what can be sent once the engine has closed its log. No flush follows.
  void finish();
  /// No flush follows.
  void cancel();

 private:
  using client_list = std::vector<std::shared_ptr<flush_participant>>;

  void run();
  void resume_clients();
  void assign_barriers(store::log_offset barrier);
  void release_safe_replies();
  void write_statistics(store::info_writer& out) const;

  const command_strand& strand_;
  io_thread_set& threads_;
  loop_trace& trace_;
  store::engine& engine_;
  alarm_timer alarm_{strand_, [this] { request(); }};
  bool requested_ = false;
  bool finished_ = false;
  std::uint64_t flushes_ = 0;
  store::rate_meter flush_rate_;
  std::uint64_t clients_flushed_ = 0;
  /// Clients with something new, those that are getting their barrier, and those whose replies have yet to leave.
  client_list pending_;
  client_list current_;
  client_list waiting_;
};

}  // namespace strandkv::net
