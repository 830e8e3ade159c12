#include "app/embedding/local_session.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <strandkv/error.hpp>

#include "app/embedding/local_clients.hpp"

namespace strandkv::app {
namespace {

using store::session_state;

template <class Element>
Element take_front(std::deque<Element>& queue) {
  Element first = std::move(queue.front());
  queue.pop_front();
  return first;
}

bool may_leave_state(const store::command* target) {
  return target != nullptr && (target->spec.group == store::command_group::connection ||
                               target->spec.group == store::command_group::transactions);
}

}  // namespace

local_session::local_session(local_clients& owner, std::uint64_t key, bool borrowed)
    : owner_{owner}, parts_{owner.parts()}, key_{key}, borrowed_{borrowed} {
  redirect_replies(builder_);
}

bool local_session::is_like_new() const {
  const bool is_stalled = !finished_.empty() && finished_.back().barrier > parts_.effects.barrier();
  return !retired_ && requests_.empty() && store::takes_commands(*this) && !is_stalled;
}

void local_session::add(detail::operation_ptr call) {
  if (closed_) return owner_.fail(std::move(call), errc::session_closed);
  if (call->cancelled) return owner_.fail(std::move(call), boost::asio::error::operation_aborted);
  if (call->asked && call->asked->is_pipeline()) call->result = reply::array({});
  auto& queue = call->asked ? requests_ : receivers_;
  queue.push_back(std::move(call));
  advance();
}

void local_session::advance() {
  collect_reply();
  if (has_cancelled_calls_ && !held) drop_cancelled_calls();
  if (owner_.is_serving() && !closed_ && !requests_.empty()) run_commands();
  settle();
}

void local_session::run_commands() {
  parts_.calls.begin_batch();
  active_at = parts_.keys.now();
  if (id == 0) {
    parts_.sessions.add(*this, active_at);
    // The host needs no password for its own server.
    user = nullptr;
    authenticated = true;
  }
  const std::uint64_t changes_before = parts_.keys.state().changes;
  while (!requests_.empty() && store::takes_commands(*this)) {
    if (parts_.calls.batch_is_long()) return wake();
    submit_next_command();
    collect_reply();
  }
  if (parts_.keys.state().changes != changes_before) owner_.flush().request();
}

void local_session::submit_next_command() {
  detail::operation& call = *requests_.front();
  const std::size_t next = call.asked->read(call.position, words_);
  if (words_.empty()) return finish(take_front(requests_), 0);
  const store::command* const target =
      call.undoes_pop ? parts_.commands.find_declared(words_) : parts_.commands.find(words_);
  call.database = database;
  call.undoes_pop ? submit_undo(target) : parts_.calls.submit(*this, target, words_);
  if (borrowed_ && (may_leave_state(target) || subscriptions.any() || monitoring)) retired_ = true;
  if (state() == session_state::deferred) return;
  call.position = next;
  awaits_reply_ = true;
}

/// An undo only returns what the server held a moment ago, so like a primary's stream it may have to wait, but no limit
/// refuses it. On a replica it is an ordinary write, as the data there is the primary's.
void local_session::submit_undo(const store::command* target) {
  if (parts_.calls.is_suspended()) {
    set_state(session_state::deferred);
    return parts_.calls.after_command([weak = weak_from_this()] {
      const std::shared_ptr<local_session> self = weak.lock();
      if (self) self->set_state(session_state::ready);
    });
  }
  if (!parts_.keys.state().follows_primary) role = store::session_role::primary;
  parts_.calls.submit(*this, target, words_);
  role = store::session_role::client;
}

void local_session::collect_reply() {
  if (!awaits_reply_ || held || state() == session_state::blocked) return;
  awaits_reply_ = false;
  if (state() == session_state::killed || (is_ending() && builder_.empty())) return;
  detail::operation& call = *requests_.front();
  reply answer = builder_.take();
  if (!call.error) call.error = answer.code();
  if (call.asked->is_pipeline()) {
    call.result.elements().push_back(std::move(answer));
  } else {
    call.result = std::move(answer);
  }
  if (call.position == call.asked->end_position()) finish(take_front(requests_), parts_.effects.barrier());
}

void local_session::notice_cancellation() {
  has_cancelled_calls_ = true;
  advance();
}

void local_session::drop_cancelled_calls() {
  has_cancelled_calls_ = false;
  if (awaits_reply_ && requests_.front()->cancelled) stop_blocking();
  // The command that was put off may be among them. If it is not, it is put off again.
  if (state() == session_state::deferred) set_state(session_state::ready);
  // A session that has run nothing tells of nothing in the log, and no flush attends to it.
  const store::log_offset barrier = id == 0 ? 0 : parts_.effects.barrier();
  for (auto* const queue : {&requests_, &receivers_}) {
    for (detail::operation_ptr& call : std::exchange(*queue, {})) {
      // The flag may have been set only now, by another thread, for the command that still blocks.
      if (!call->cancelled || (awaits_reply_ && queue == &requests_ && queue->empty())) {
        queue->push_back(std::move(call));
      } else {
        call->error = boost::asio::error::operation_aborted;
        finish(std::move(call), barrier);
      }
    }
  }
}

void local_session::stop_blocking() {
  const std::string own_id = std::to_string(id);
  const std::array<std::string_view, 3> words{"client", "unblock", own_id};
  // As a replay, it meets no gate and is not counted.
  parts_.calls.run({*this, *parts_.commands.find_declared(words), words, store::call_origin::replay}, builder_);
  builder_.take();
  awaits_reply_ = false;
  // Only closing ends a wait for something other than a key.
  if (state() == session_state::blocked) set_state(session_state::killed);
}

void local_session::wake() {
  if (id != 0) owner_.flush().add(*this);
}

void local_session::hold_until(store::log_offset barrier) {
  collect_reply();
  if (closed_ || held) return;
  parts_.sessions.on_buffers_changed(*this);
  const std::string pushed = output().take();
  for (std::string_view rest = pushed; !rest.empty();) {
    const std::size_t size_before = rest.size();
    reply value = message_from(proto::read_value(rest).value());
    inbox_.push_back({.value = std::move(value), .bytes = size_before - rest.size(), .barrier = barrier});
  }
  inbox_bytes_ += pushed.size();
}

bool local_session::release(store::log_offset /*safe*/) {
  settle();
  if ((!requests_.empty() && store::takes_commands(*this)) || (has_cancelled_calls_ && !held)) wake();
  return !finished_.empty();
}

void local_session::unreceive(reply value) {
  inbox_.push_front({.value = std::move(value), .bytes = 0, .barrier = 0});
  settle();
}

void local_session::match_messages() {
  while (!inbox_.empty() && !receivers_.empty()) {
    message next = take_front(inbox_);
    inbox_bytes_ -= next.bytes;
    receivers_.front()->result = std::move(next.value);
    finish(take_front(receivers_), next.barrier);
  }
}

void local_session::finish(detail::operation_ptr call, store::log_offset barrier) {
  // A result that depends on nothing unsafe need not wait for a flush.
  if (finished_.empty() && barrier <= parts_.effects.safe_offset()) return owner_.complete(std::move(call));
  finished_.push_back({.call = std::move(call), .barrier = barrier});
  wake();
}

void local_session::settle() {
  match_messages();
  while (!finished_.empty() && finished_.front().barrier <= parts_.effects.safe_offset()) {
    owner_.complete(take_front(finished_).call);
  }
  if (!held && (is_ending() || (retired_ && requests_.empty()))) close(errc::session_closed);
  if (closed_ && finished_.empty() && retired_) owner_.forget(key_);
}

void local_session::retire() {
  retired_ = true;
  settle();
}

void local_session::abandon() {
  for (const auto* const queue : {&requests_, &receivers_}) {
    for (const detail::operation_ptr& call : *queue) call->cancelled = true;
  }
  retired_ = true;
  notice_cancellation();
}

void local_session::close(boost::system::error_code why) {
  if (std::exchange(closed_, true)) return;
  retired_ = retired_ || borrowed_;
  awaits_reply_ = false;
  if (id != 0) parts_.sessions.remove(*this);
  output().clear();
  inbox_.clear();
  fail_unfinished(why);
}

void local_session::fail_unfinished(boost::system::error_code why) {
  for (auto* const queue : {&requests_, &receivers_}) {
    while (!queue->empty()) owner_.fail(take_front(*queue), why);
  }
}

void local_session::stop() {
  close(errc::stopped);
  fail_calls();
}

void local_session::fail_calls() {
  awaits_reply_ = false;
  fail_unfinished(errc::stopped);
  fail_finished(errc::stopped);
}

void local_session::fail_finished(boost::system::error_code why) {
  while (!finished_.empty()) owner_.fail(take_front(finished_).call, why);
}

store::buffer_usage local_session::buffers() const {
  return {.output_bytes = inbox_bytes_ + output().size(), .output_capacity = inbox_bytes_ + output().capacity()};
}

}  // namespace strandkv::app
