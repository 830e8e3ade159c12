#pragma once

// The socket options that differ between platforms.

#include <algorithm>
#include <cstddef>

#include <boost/asio/socket_base.hpp>

namespace strandkv::net {

/// An option for `set_option` that Asio has no name for.
template <int Level, int Name>
struct integer_option {
  int value;

  int level(const auto& /*protocol*/) const { return Level; }
  int name(const auto& /*protocol*/) const { return Name; }
  const int* data(const auto& /*protocol*/) const { return &value; }
  std::size_t size(const auto& /*protocol*/) const { return sizeof(value); }
};

/// Lets a restarted server have its port back at once, and no other program share it.
#ifdef _WIN32
inline constexpr integer_option<SOL_SOCKET, SO_EXCLUSIVEADDRUSE> own_the_port{1};
#else
inline constexpr integer_option<SOL_SOCKET, SO_REUSEADDR> own_the_port{1};
#endif

/// A client that has vanished is noticed after about twice `seconds`.
template <class Socket>
void enable_keepalive(Socket& socket, int seconds) {
#if defined(_WIN32)
  constexpr int idle = 3, count = 16, interval = 17;  // MinGW's headers lack Windows 10's names for these.
#elif defined(__APPLE__)
  constexpr int idle = TCP_KEEPALIVE, count = TCP_KEEPCNT, interval = TCP_KEEPINTVL;
#else
  constexpr int idle = TCP_KEEPIDLE, count = TCP_KEEPCNT, interval = TCP_KEEPINTVL;
#endif
  boost::system::error_code ignored;
  socket.set_option(boost::asio::socket_base::keep_alive{true}, ignored);
  socket.set_option(integer_option<IPPROTO_TCP, idle>{seconds}, ignored);
  socket.set_option(integer_option<IPPROTO_TCP, interval>{std::max(seconds / 3, 1)}, ignored);
  socket.set_option(integer_option<IPPROTO_TCP, count>{3}, ignored);
}

}  // namespace strandkv::net
