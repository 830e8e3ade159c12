#include "net/outbound_link.hpp"

#include <string>
#include <utility>
#include <vector>

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "net/flush_stage.hpp"

namespace strandkv::net {
namespace {

using asio::ip::tcp;

/// The socket and its chains, which may outlive the engine's handle by a few handlers.
class outbound_socket : public std::enable_shared_from_this<outbound_socket> {
 public:
  outbound_socket(const command_strand& strand, flush_stage& flush, store::peer_link::events events)
      : strand_{strand}, flush_{flush}, events_{std::move(events)} {}

  void connect(std::string_view host, std::uint16_t port) {
    resolver_.async_resolve(host, std::to_string(port), then([this](const tcp::resolver::results_type& found) {
                              asio::async_connect(socket_, found, then([this](const tcp::endpoint& /*chosen*/) {
                                                    connected_ = true;
                                                    error_code ignored;
                                                    socket_.set_option(tcp::no_delay{true}, ignored);
                                                    read();
                                                    write();
                                                  }));
                            }));
  }

  void send(std::string_view bytes) {
    queued_ += bytes;
    if (connected_ && unsent_.empty()) write();
  }
  std::size_t unsent_bytes() const { return queued_.size() + unsent_.size(); }

  void close() {
    closed_ = true;
    resolver_.cancel();
    error_code ignored;
    socket_.close(ignored);
  }

 private:
  /// A completion handler that takes the next step, unless the link is closed or the operation failed.
  template <class Step>
  struct continuation {
    void operator()(error_code error, const auto& result) {
      if (self->closed_) return;
      self->flush_.request();
      if (!error) return step(result);
      self->close();
      self->events_.closed(self->connected_, error.message());
    }

    std::shared_ptr<outbound_socket> self;
    Step step;
  };

  template <class Step>
  auto then(Step step) -> decltype(std::declval<command_strand>().bind(std::declval<continuation<Step>>())) {
    return strand_.bind(continuation<Step>{shared_from_this(), std::move(step)});
  }

  void read() {
    socket_.async_read_some(asio::buffer(input_), then([this](std::size_t count) {
                              events_.received({input_.data(), count});
                              if (!closed_) read();
                            }));
  }

  void write() {
    if (unsent_.empty()) unsent_ = sending_ = std::exchange(queued_, {});
    if (unsent_.empty()) return;
    socket_.async_write_some(asio::buffer(unsent_), then([this](std::size_t count) {
                               unsent_.remove_prefix(count);
                               write();
                             }));
  }

  const command_strand& strand_;
  flush_stage& flush_;
  store::peer_link::events events_;
  tcp::resolver resolver_{strand_.host_executor()};
  tcp::socket socket_{strand_.host_executor()};
  std::vector<char> input_ = std::vector<char>(std::size_t{64} * 1024);
  std::string queued_;
  std::string sending_;
  std::string_view unsent_;
  bool connected_ = false;
  bool closed_ = false;
};

class outbound_link final : public store::peer_link {
 public:
  explicit outbound_link(std::shared_ptr<outbound_socket> socket) : socket_{std::move(socket)} {}
  ~outbound_link() override { socket_->close(); }

  void send(std::string_view bytes) override { socket_->send(bytes); }
  std::size_t unsent_bytes() const override { return socket_->unsent_bytes(); }

 private:
  std::shared_ptr<outbound_socket> socket_;
};

}  // namespace

std::unique_ptr<store::peer_link> open_outbound_link(const command_strand& strand, flush_stage& flush,
                                                     std::string_view host, std::uint16_t port,
                                                     store::peer_link::events events) {
  const auto socket = std::make_shared<outbound_socket>(strand, flush, std::move(events));
  socket->connect(host, port);
  return std::make_unique<outbound_link>(socket);
}

}  // namespace strandkv::net
