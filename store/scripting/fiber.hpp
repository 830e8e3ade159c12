#pragma once

#include <exception>
#include <functional>
#include <memory>

namespace strandkv::store {

/// A second stack, on which a job can stop at any depth of C and Lua frames and go on later, even on another thread.
/// It is made when first used and serves one job after another. A job must have ended before it is destroyed.
class fiber {
 public:
  fiber();
  ~fiber();

  /// These return whether the job has ended, and pass on its exception. `job` must live until then.
  bool start(const std::function<void()>& job);
  bool resume();

  /// These are for the job itself.
  void yield();
  bool stack_is_low() const;

  bool has_job() const { return job_ != nullptr; }

 private:
  class switcher;

  void run_jobs();

  std::unique_ptr<switcher> switcher_;
  const std::function<void()>* job_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace strandkv::store
