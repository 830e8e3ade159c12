#pragma once

#include <array>
#include <functional>
#include <future>
#include <optional>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "store/support/engine_host.hpp"

namespace strandkv::net {

/// Redis's `bio` threads: one per lane, for calls that block. A thread starts with its lane's first job.
class workers {
 public:
  template <class Job>
  void run(store::worker_lane lane, Job job) {
    std::optional<boost::asio::thread_pool>& thread = lanes_[static_cast<std::size_t>(lane)];
    if (!thread) thread.emplace(1);
    boost::asio::post(*thread, std::move(job));
  }

  void wait(store::worker_lane lane) {
    if (!lanes_[static_cast<std::size_t>(lane)]) return;
    std::promise<void> reached;
    const std::future<void> done = reached.get_future();
    run(lane, [reached = std::move(reached)]() mutable { reached.set_value(); });
    done.wait();
  }

  /// Waits for all jobs, and ends the threads.
  void join() {
    for (std::optional<boost::asio::thread_pool>& thread : lanes_) {
      if (thread) thread->join();
      thread.reset();
    }
  }

 private:
  std::array<std::optional<boost::asio::thread_pool>, 3> lanes_;
};

}  // namespace strandkv::net
