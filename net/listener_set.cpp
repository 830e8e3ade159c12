#include "net/listener_set.hpp"

#include <filesystem>
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>

#include "net/endpoints.hpp"
#include "store/support/text.hpp"

namespace strandkv::net {

listener_set::listener_set(const command_strand& strand, store::core& parts, listener::accept_handler on_accept)
    : strand_{strand}, settings_{parts.settings}, log_{parts.log}, on_accept_{std::move(on_accept)} {
  port_.on_change([this] { return reopen_tcp(); });
  bind_.on_change([this] { return reopen_tcp(); });
  parts.info.add("server", [this](store::info_writer& out) { out.field("tcp_port", port()); });
}

void listener_set::set_default_port(std::uint16_t port) {
  port_.set(port);
  choose_port_ = port == 0;
}

store::refusal listener_set::open() {
  store::refusal refused = reopen_tcp();
  if (!refused && !socket_path_->empty()) refused = listen_on_unix_socket();
  return refused;
}

store::refusal listener_set::reopen_tcp() {
  close_tcp();
  if (port() == 0 && (!choose_port_ || port_.was_given())) return std::nullopt;
  for (const std::string_view address : store::split(*bind_)) {
    if (store::refusal refused = listen_on(address)) return refused;
  }
  return std::nullopt;
}

store::refusal listener_set::listen_on(std::string_view address) {
  const bool may_be_missing = address.starts_with('-');
  if (may_be_missing) address.remove_prefix(1);
  if (address == "*") address = "0.0.0.0";
  if (address == "::*") address = "::";

  using asio::ip::tcp;
  error_code error;
  const auto found = tcp::resolver{strand_.host_executor()}.resolve(address, std::to_string(port()),
                                                                    tcp::resolver::numeric_service, error);
  const auto opened = std::make_shared<listener>(strand_, log_, on_accept_);
  if (!error) error = opened->open(found.begin()->endpoint(), static_cast<int>(*backlog_));
  if (error) {
    if (may_be_missing && error != asio::error::address_in_use) return std::nullopt;
    return fmt::format("cannot listen on {} port {}: {}", address, port(), error.message());
  }
  tcp_.push_back(opened);
  port_.set(narrow<tcp::endpoint>(opened->endpoint()).port());
  log_.notice("Listening on {} port {}", address, port());
  return std::nullopt;
}

store::refusal listener_set::listen_on_unix_socket() try {
  using local = asio::local::stream_protocol;
  const local::endpoint endpoint{*socket_path_};
  if (std::filesystem::is_socket(*socket_path_)) {
    // A server that was killed leaves its socket behind, but one that still answers keeps it.
    error_code refused;
    local::socket{strand_.host_executor()}.connect(endpoint, refused);
    if (refused) std::filesystem::remove(*socket_path_);
  }
  const auto opened = std::make_shared<listener>(strand_, log_, on_accept_);
  const auto restrict_access = [this] {
    if (*socket_permissions_ == 0) return;
    std::filesystem::permissions(*socket_path_, static_cast<std::filesystem::perms>(*socket_permissions_));
  };
  if (const error_code error = opened->open(endpoint, static_cast<int>(*backlog_), restrict_access)) {
    throw boost::system::system_error{error};
  }
  local_ = opened;
  log_.notice("Listening on the Unix socket {}", *socket_path_);
  return std::nullopt;
} catch (const std::runtime_error& failure) {
  return fmt::format("cannot listen on the Unix socket {}: {}", *socket_path_, failure.what());
}

void listener_set::close_tcp() {
  for (const auto& each : std::exchange(tcp_, {})) each->close();
}

void listener_set::close() {
  close_tcp();
  if (!local_) return;
  std::exchange(local_, nullptr)->close();
  std::error_code ignored;
  std::filesystem::remove(*socket_path_, ignored);
}

}  // namespace strandkv::net
