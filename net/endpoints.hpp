#pragma once

#include <algorithm>
#include <cstring>

#include <boost/asio/generic/stream_protocol.hpp>

#include "store/dispatch/session.hpp"

namespace strandkv::net {

using any_endpoint = boost::asio::generic::stream_protocol::endpoint;

template <class Endpoint>
Endpoint narrow(const any_endpoint& generic) {
  Endpoint specific;
  std::memcpy(specific.data(), generic.data(), std::min(generic.size(), specific.capacity()));
  specific.resize(generic.size());
  return specific;
}

/// The two ends of a socket, as CLIENT LIST shows them.
store::transport_details describe_socket(boost::asio::generic::stream_protocol::socket& socket);

}  // namespace strandkv::net
