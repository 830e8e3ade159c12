#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/dispatch/call.hpp"
#include "store/dispatch/command_table.hpp"
#include "store/dispatch/session_registry.hpp"
#include "store/keyspace/keyspace.hpp"
#include "store/support/tick_rate.hpp"

namespace strandkv::store {

struct dispatch_statistics {
  std::uint64_t commands = 0;
  std::uint64_t error_replies = 0;
  /// By the error's code. Scripts can invent codes, so only so many are told apart.
  std::map<std::string, std::uint64_t, std::less<>> errors{};
};

/// Every command passes here, whoever sent it: it is checked, run, logged, timed and counted.
class dispatcher {
 public:
  dispatcher(const command_table& commands, keyspace& keys, session_registry& sessions)
      : commands_{commands}, keys_{keys}, sessions_{sessions} {}

  /// Reads the clocks. Call it before a run of commands.
  void begin_batch();
  /// Whether the batch has had its share of the strand.
  bool batch_is_long() const { return last_tick_ - batch_start_ > slice_ticks_; }

  /// A client's command; `target` is what the table found for `words`. Unless the session is `deferred` afterwards,
  /// the command is taken: refused, queued, answered, blocked or suspended. One that is not `timed` saves a reading of
  /// the clock, and its time is counted with the next that is.
  void submit(session& client, const command* target, arguments words, bool timed = true);
  /// Runs a command for the one that is running: for EXEC or a script. The gates apply.
  void call_nested(const call& nested, reply_writer& reply);
  /// Runs a blocked client's command again. The gates apply.
  void retry(session& client, const command& target, arguments words);
  /// Runs a command with no check.
  void run(const call& accepted, reply_writer& reply);
  /// Replies with `error` instead of running a command, and counts that. `target` is null for an unknown one.
  void refuse(session& client, const command* target, reply_writer& reply, std::string_view error);

  /// What gates judge a call by. For a script, these follow from its own flags: `write`, `denyoom` and `stale`.
  /// For a command that a script calls, `denyoom` is gone if the script may ignore the memory limit.
  /// EXEC writes, and needs memory, if one of its commands does.
  command_flag flags_of(const call& incoming) const;
  /// Such a script cannot be undone, so gates let it go on writing.
  bool script_has_written() const { return scripts_ != nullptr && scripts_->has_written(); }
  /// Whether the client's user may make a call, for `redis.acl_check_cmd`.
  std::function<bool(const call&)> is_permitted = [](const call& /*wanted*/) { return true; };

  void set_script_support(script_support& scripts) { scripts_ = &scripts; }
  /// The two halves of an accepted command: running it as one transaction, and what follows its reply.
  STRANDKV_ALWAYS_INLINE void run_for_client(const call& accepted) {
    const effect_log::atomic_scope one_transaction{keys_.state().effects};
    current_client_ = &accepted.client;
    keys_.state().touching = !accepted.client.no_touch;
    run(accepted, accepted.client.replies());
    current_client_ = nullptr;
  }
  void finish(session& client);
  /// Sets the running command aside until `give_way` returns. Meanwhile other clients' commands come, which a gate
  /// must keep from the data.
  void suspend(const std::function<void()>& give_way);
  bool is_suspended() const { return suspended_; }

  /// The client whose command is running, if any.
  session* current_client() const { return current_client_; }

  /// A gate or observer is attached only while it has work, so that it costs nothing otherwise.
  /// Attaching twice, or detaching what is not attached, does nothing.
  void set_gate(gate_rank rank, command_gate& gate, bool attached);
  void set_observing(call_observer& observer, bool attached);
  /// Has all deferred clients try their command again.
  void retry_deferred();

  /// `task` runs once, when the current client's command is over and logged; or in the next flush if none is running.
  void after_command(std::function<void()> task);
  void run_after_command_tasks();

  /// Hears of the calls that took at least the notable time, and their ticks. The others are only counted.
  hook<const call&, std::uint64_t> on_notable_call;
  void set_notable_time(std::chrono::microseconds time) {
    notable_time_ = time;
    notable_ticks_ = rate_.ticks(time);
  }

  /// A refused EXEC ends the transaction.
  hook<session&> on_exec_refused;

  /// Counts the error that was last written to `reply`, if any, and returns whether there was one.
  bool count_error(reply_writer& reply) {
    if (reply.error_code().empty()) return false;
    count_error_code(reply);
    return true;
  }
  const dispatch_statistics& statistics() const { return statistics_; }
  void reset_statistics();
  tick_rate& rate() { return rate_; }

 private:
  /// Refuses or defers the call, and returns false, unless it may proceed.
  bool admit(const call& incoming, reply_writer& reply);
  bool pass_gates(const call& incoming, reply_writer& reply);
  void enqueue(const call& later) const;
  void count_error_code(reply_writer& reply);

  const command_table& commands_;
  keyspace& keys_;
  session_registry& sessions_;
  std::vector<std::pair<gate_rank, command_gate*>> gates_;
  std::vector<call_observer*> observers_;
  std::vector<std::uint64_t> deferred_ids_;
  std::vector<std::function<void()>> after_command_;
  session* current_client_ = nullptr;
  script_support* scripts_ = nullptr;
  bool suspended_ = false;
  dispatch_statistics statistics_;

  tick_rate rate_;
  std::uint64_t slice_ticks_ = 0;
  std::chrono::microseconds notable_time_{0};
  std::uint64_t notable_ticks_ = 0;
  std::uint64_t batch_start_ = 0;
  /// The end of one command is taken as the start of the next, which halves the readings of the clock.
  std::uint64_t last_tick_ = 0;
};

}  // namespace strandkv::store
