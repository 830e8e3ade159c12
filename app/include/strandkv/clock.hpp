#pragma once

#include <atomic>
#include <chrono>

namespace strandkv {

/// The time that a server holds expiry, stream IDs and timeouts against. Any thread may read it.
class time_source {
 public:
  virtual ~time_source() = default;
  virtual std::chrono::system_clock::time_point now() const = 0;
};

/// Stands still until it is advanced, which any thread may do. The next command sees the new time; a blocked one
/// times out by the server's next tick.
class manual_clock final : public time_source {
 public:
  explicit manual_clock(std::chrono::system_clock::time_point start = std::chrono::system_clock::now())
      : start_{start} {}

  std::chrono::system_clock::time_point now() const override {
    return start_ + std::chrono::milliseconds{elapsed_.load()};
  }
  void advance(std::chrono::milliseconds time) { elapsed_ += time.count(); }

 private:
  std::chrono::system_clock::time_point start_;
  std::atomic<std::chrono::milliseconds::rep> elapsed_ = 0;
};

}  // namespace strandkv
