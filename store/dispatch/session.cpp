#include "store/dispatch/session.hpp"

#include <utility>

namespace strandkv::store {

void session::push(const proto::shared_bytes_ptr& message) {
  if (is_ending()) return;
  if (in_reply_) return held_pushes_.push_back(message);
  output_.append(*message);
  wake();
}

void session::set_state(session_state state) {
  if (is_ending() && state < state_) return;
  state_ = state;
  wake();
}

void session::end_unusual_reply() {
  if (state_ == session_state::deferred) return;
  if (replying != reply_mode::on) output_.truncate(reply_start_);
  if (replying == reply_mode::skip && state_ != session_state::blocked) replying = reply_mode::on;
  if (replying == reply_mode::skip_next) replying = reply_mode::skip;
  for (const proto::shared_bytes_ptr& message : std::exchange(held_pushes_, {})) push(message);
}

}  // namespace strandkv::store
