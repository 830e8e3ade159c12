#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <stdexcept>
#include <utility>

#include "store/settings/setting.hpp"
#include "store/support/engine_host.hpp"

namespace strandkv::store::aof {

/// Runs `work` here and now, and returns why it failed if it did.
template <class Work>
refusal attempt(const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const std::runtime_error& failure) {
    return failure.what();
  }
}

/// One piece of file work at a time on the log's lane. A flush follows its end, in which its owner looks at it.
class log_job {
 public:
  explicit log_job(engine_host& host) : host_{host} {}

  /// `work` must own what it uses.
  void start(std::function<void()> work) {
    state_ = std::make_shared<state>();
    host_.run_in_background(
        worker_lane::log,
        [shared = state_, work = std::move(work)] {
          shared->failure = attempt(work);
          shared->ended = true;
        },
        [] {});
  }

  bool running() const { return state_ && !state_->ended; }
  /// Whether there is an outcome to take.
  bool ended() const { return state_ && state_->ended; }
  void wait() const {
    if (running()) host_.wait_for_background(worker_lane::log);
  }
  refusal take_outcome() { return std::exchange(state_, nullptr)->failure; }

 private:
  struct state {
    refusal failure;
    std::atomic<bool> ended = false;
  };

  engine_host& host_;
  std::shared_ptr<state> state_;
};

}  // namespace strandkv::store::aof
