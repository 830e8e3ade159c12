#include "store/dispatch/dispatcher.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include <fmt/format.h>

#include "proto/always_inline.hpp"
#include "store/dispatch/command_context.hpp"
#include "store/dispatch/unknown_command.hpp"
#include "store/support/text.hpp"
#include "store/support/time_slice.hpp"

namespace strandkv::store {
namespace {

/// Logs and replicas know a command only by its declared name, whatever `rename-command` has made of it.
void log_call(effect_log& effects, const call& done) {
  const std::string_view name = (done.target.parent == nullptr ? done.target : *done.target.parent).spec.name;
  if (equals_ignoring_case(done.words[0], name)) return effects.add(done.client.database, done.words);
  std::vector<std::string_view> words{done.words.begin(), done.words.end()};
  words[0] = name;
  effects.add(done.client.database, words);
}

/// A write normally waits while there are `removal_holds`, but those of a transaction that has itself begun a pause go
/// on. An expired key that they read has to be removed, not just hidden, or a replay of the log would find it.
/// Returns the number of holds to put back after the command.
STRANDKV_ALWAYS_INLINE inline int lift_removal_holds(keyspace_state& data, const command& target) {
  const bool must_remove = data.removal_holds > 0 && !data.follows_primary && target.is(command_flag::write);
  return must_remove ? std::exchange(data.removal_holds, 0) : 0;
}

std::string not_while_subscribed(const command& target) {
  return fmt::format(
      "ERR Can't execute '{}': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this "
      "context",
      target.spec.name);
}

}  // namespace

void dispatcher::begin_batch() {
  keys_.refresh_time();
  slice_ticks_ = rate_.ticks(time_slice::usual_length);
  notable_ticks_ = rate_.ticks(notable_time_);
  batch_start_ = last_tick_ = platform::ticks();
}

STRANDKV_ALWAYS_INLINE inline bool dispatcher::admit(const call& incoming, reply_writer& reply) {
  session& client = incoming.client;
  const command& target = incoming.target;
  if (!gates_.empty() && !pass_gates(incoming, reply)) return false;
  if (client.transaction.open && target.is(command_flag::no_multi)) {
    refuse(client, &target, reply, "ERR Command not allowed inside a transaction");
    return false;
  }
  if (client.subscriptions.any() && !reply.resp3() && !target.is(command_flag::while_subscribed)) {
    refuse(client, &target, reply, not_while_subscribed(target));
    return false;
  }
  return true;
}

void dispatcher::submit(session& client, const command* target, arguments words, bool timed) {
  reply_writer& reply = client.replies();
  client.begin_reply();
  client.last_command = target;
  if (target == nullptr) {
    refuse(client, nullptr, reply, unknown_command_error(commands_, words));
  } else if (!target->takes(words)) {
    refuse(client, target, reply, errors::wrong_arity(target->counted_as().spec.name));
  } else if (const call incoming{client, *target, words, call_origin::client, timed}; admit(incoming, reply)) {
    if (client.transaction.open && !target->is(command_flag::never_queued)) {
      enqueue(incoming);
    } else if (has(target->spec.flags | client.transaction.flags, runs_script) && !suspended_) {
      scripts_->run_suspendably(incoming);
      if (client.held) return;
    } else {
      run_for_client(incoming);
    }
  }
  finish(client);
}

command_flag dispatcher::flags_of(const call& incoming) const {
  using enum command_flag;
  if (incoming.origin == call_origin::script || incoming.target.is(runs_script)) return scripts_->flags_of(incoming);
  const command_flag queued = incoming.target.is_exec() ? incoming.client.transaction.flags : none;
  return incoming.target.spec.flags | (queued & (write | may_replicate | denyoom));
}

void dispatcher::finish(session& client) {
  client.end_reply();
  if (!after_command_.empty()) run_after_command_tasks();
}

void dispatcher::enqueue(const call& later) const {
  transaction_state& transaction = later.client.transaction;
  if (!transaction.failed) {
    transaction.queue.push_back({.target = &later.target, .args = stored_arguments{later.words}});
    transaction.queued_bytes += transaction.queue.back().args.heap_bytes();
    transaction.flags |= flags_of(later);
  }
  later.client.replies().status("QUEUED");
}

bool dispatcher::pass_gates(const call& incoming, reply_writer& reply) {
  // By index, as a gate may detach itself.
  for (std::size_t index = 0; index < gates_.size(); ++index) {
    const verdict decided = gates_[index].second->check(incoming);
    if (decided.what == verdict::action::refuse) {
      refuse(incoming.client, &incoming.target, reply, decided.error);
      return false;
    }
    if (decided.what == verdict::action::defer && incoming.origin == call_origin::client) {
      incoming.client.set_state(session_state::deferred);
      incoming.client.deferred_by_pause = index < gates_.size() && gates_[index].first == gate_rank::pause;
      deferred_ids_.push_back(incoming.client.id);
      return false;
    }
  }
  return true;
}

void dispatcher::suspend(const std::function<void()>& give_way) {
  keyspace_state& data = keys_.state();
  const std::tuple saved{std::exchange(current_client_, nullptr), data.now, data.touching};
  suspended_ = true;
  ++data.removal_holds;
  give_way();
  --data.removal_holds;
  suspended_ = false;
  std::tie(current_client_, data.now, data.touching) = saved;
}

void dispatcher::call_nested(const call& nested, reply_writer& reply) {
  if (nested.origin == call_origin::script) last_tick_ = platform::ticks();
  if (gates_.empty() || pass_gates(nested, reply)) run(nested, reply);
}

void dispatcher::retry(session& client, const command& target, arguments words) {
  const call again{client, target, words, call_origin::retry};
  last_tick_ = platform::ticks();
  client.begin_reply();
  if (pass_gates(again, client.replies())) run_for_client(again);
  client.end_reply();
}

void dispatcher::run(const call& accepted, reply_writer& reply) {
  keyspace_state& data = keys_.state();
  const std::uint64_t changes_before = data.changes;
  const std::uint64_t start = last_tick_;
  command_context context{accepted, keys_};
  const std::size_t words_of_name = accepted.target.parent == nullptr ? 1 : 2;
  arg_reader args{accepted.words, words_of_name};
  // What comes from the log is not logged again, nor observed or counted.
  if (accepted.origin == call_origin::replay) return accepted.target.handler(context, args, reply);

  for (call_observer* const observer : observers_) observer->before_call(accepted);
  const int lifted_holds = lift_removal_holds(data, accepted.target);
  accepted.target.handler(context, args, reply);
  data.removal_holds += lifted_holds;
  if (data.changes != changes_before && !context.logs_itself() && context.logging()) log_call(data.effects, accepted);

  if (accepted.timed) last_tick_ = platform::ticks();
  command_statistics& counted = accepted.target.counted_as().statistics;
  if (count_error(reply)) ++counted.failed_calls;
  // A blocked command counts once, when it ends.
  if (accepted.client.state() == session_state::blocked) return;
  ++counted.calls;
  const std::uint64_t took = last_tick_ - start;
  counted.ticks += took;
  ++statistics_.commands;
  ++accepted.client.commands_run;
  if (took < notable_ticks_) {
    ++counted.brief_calls;
  } else {
    on_notable_call(accepted, took);
  }
  for (call_observer* const observer : observers_) observer->after_call(accepted);
}

void dispatcher::refuse(session& client, const command* target, reply_writer& reply, std::string_view error) {
  if (target != nullptr) ++target->counted_as().statistics.rejected_calls;
  if (client.transaction.open) client.transaction.failed = true;
  if (target != nullptr && target->is_exec()) {
    on_exec_refused(client);
    if (constexpr std::string_view code = "ERR "; error.starts_with(code)) error.remove_prefix(code.size());
    reply.error(fmt::format("EXECABORT Transaction discarded because of: {}", error));
  } else {
    reply.error(error);
  }
  count_error(reply);
}

void dispatcher::set_gate(gate_rank rank, command_gate& gate, bool attached) {
  std::erase(gates_, std::pair{rank, &gate});
  if (!attached) return;
  gates_.emplace_back(rank, &gate);
  std::ranges::sort(gates_);
}

void dispatcher::set_observing(call_observer& observer, bool attached) {
  std::erase(observers_, &observer);
  if (attached) observers_.push_back(&observer);
}

void dispatcher::retry_deferred() {
  for (const std::uint64_t id : std::exchange(deferred_ids_, {})) {
    session* const client = sessions_.find(id);
    // One that has withdrawn its command may be blocked in another by now.
    if (client != nullptr && client->state() == session_state::deferred) client->set_state(session_state::ready);
  }
}

void dispatcher::after_command(std::function<void()> task) { after_command_.push_back(std::move(task)); }

void dispatcher::run_after_command_tasks() {
  while (!after_command_.empty() && !suspended_) {
    for (const auto& task : std::exchange(after_command_, {})) task();
  }
}

void dispatcher::count_error_code(reply_writer& reply) {
  constexpr std::size_t most_codes = 128;
  ++statistics_.error_replies;
  if (statistics_.errors.size() < most_codes || statistics_.errors.contains(reply.error_code())) {
    ++statistics_.errors[reply.error_code()];
  }
  reply.forget_error();
}

void dispatcher::reset_statistics() {
  statistics_ = {};
  for (const auto& each : commands_.all()) each->statistics = {};
}

}  // namespace strandkv::store
