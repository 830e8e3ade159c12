#pragma once

#include <memory>
#include <utility>

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/bind_executor.hpp>
#include <boost/asio/dispatch.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/strand.hpp>

namespace strandkv::net {

namespace asio = boost::asio;
using error_code = boost::system::error_code;

/// Stands in for Redis's main thread. However many threads run the host's executor, the handlers that are bound to
/// this strand run one at a time, and only they touch the data.
class command_strand {
 public:
  explicit command_strand(const asio::any_io_executor& host) : strand_{host} {}

  /// What `bind` keeps alive: the object that owns this strand, the engine and all else that handlers refer to.
  void set_owner(std::weak_ptr<void> owner) { owner_ = std::move(owner); }

  /// For sockets and timers.
  asio::any_io_executor host_executor() const { return strand_.get_inner_executor(); }

  /// Makes `handler` a completion handler that runs on the strand.
  template <class Handler>
  auto bind(Handler handler) const {
    return asio::bind_executor(
        strand_, [alive = owner_.lock(), handler = std::move(handler)](auto&&... results) mutable -> void {
          handler(std::forward<decltype(results)>(results)...);
        });
  }

  /// Runs `handler` on the strand soon. Any thread may call this.
  template <class Handler>
  void post(Handler handler) const {
    asio::post(bind(std::move(handler)));
  }

  /// Like `post`, but behind the handlers that the reactor has already found ready. A handler that is posted
  /// straight to the strand can overtake those, as they have not reached the strand's own queue yet.
  template <class Handler>
  void post_after_ready_handlers(Handler handler) const {
    asio::post(host_executor(), [bound = bind(std::move(handler))]() mutable { asio::dispatch(std::move(bound)); });
  }

  /// Like `post`, for a thread that the owner joins: such a thread must never be the one to keep the owner alive.
  template <class Handler>
  void post_if_alive(Handler handler) const {
    asio::post(strand_, [owner = owner_, handler = std::move(handler)] {
      if (const std::shared_ptr<void> alive = owner.lock()) handler();
    });
  }

 private:
  asio::strand<asio::any_io_executor> strand_;
  std::weak_ptr<void> owner_;
};

}  // namespace strandkv::net
