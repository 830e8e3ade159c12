#include "store/scripting/suspender.hpp"

#include <algorithm>

#include "store/core.hpp"

namespace strandkv::store {
namespace {

/// It would store the data as the script has left it half-way.
bool is_saving_shutdown(const call& incoming) {
  return incoming.target.spec.name == "shutdown" && std::ranges::none_of(incoming.words, [](std::string_view word) {
           return equals_ignoring_case(word, "nosave") || equals_ignoring_case(word, "abort");
         });
}

}  // namespace

suspender::suspender(core& parts) : parts_{parts}, job_{[this] { parts_.calls.run_for_client(*call_); }} {
  parts.schedule.before_replies.add([this] { resume(); });
  parts.sessions.on_close.add([this](const session& client) {
    if (!client.held) return;
    std::erase(held_, &client);
    if (&client != &call_->client) return;
    abandon();
    parts_.host.shut_down("a client was removed while its script was suspended");
  });
}

void suspender::run(const call& accepted) {
  call_.emplace(accepted);
  changes_at_start_ = parts_.keys.state().changes;
  if (fiber_.start(job_)) call_.reset();
}

void suspender::suspend(std::string_view busy_error) {
  if (!call_) return;
  if (!call_->client.held) {
    parts_.log.warning("A script has run for longer than busy-reply-threshold; other clients get BUSY until it ends");
    kept_words_ = stored_arguments{call_->words};
    call_->words = kept_words_.words();
    hold(call_->client);
  }
  if (parts_.keys.state().changes != changes_at_start_) hold_listeners();
  busy_error_ = busy_error;
  parts_.calls.set_gate(gate_rank::busy_script, *this, true);
  parts_.host.request_flush_after({});
  parts_.calls.suspend([this] { fiber_.yield(); });
  parts_.calls.set_gate(gate_rank::busy_script, *this, is_abandoned());
}

void suspender::hold(session& client) {
  client.held = true;
  held_.push_back(&client);
}

/// Their messages may tell of writes that are not in the log yet.
void suspender::hold_listeners() {
  for (const auto& [id, client] : parts_.sessions.by_id()) {
    const bool listens = client->subscriptions.any() || client->monitoring;
    if (listens && !client->held && client->output_size() > 0) hold(*client);
  }
}

void suspender::resume() {
  if (!parts_.calls.is_suspended() || !fiber_.resume()) return;
  for (session* const client : std::exchange(held_, {})) {
    client->held = false;
    // This wakes its owner even if the state stays.
    client->set_state(is_abandoned() ? session_state::killed : client->state());
  }
  session& caller = call_->client;
  call_.reset();
  kept_words_ = {};
  parts_.calls.begin_batch();
  parts_.calls.finish(caller);
}

void suspender::abandon() {
  if (!parts_.calls.is_suspended()) return;
  never_closed_.emplace(parts_.effects);
  resume();
}

verdict suspender::check(const call& incoming) {
  const bool may_run = incoming.target.is(command_flag::allow_busy) && !is_saving_shutdown(incoming);
  return may_run && !is_abandoned() ? verdict::proceed() : verdict::refuse(busy_error_);
}

}  // namespace strandkv::store
