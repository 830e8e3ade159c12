#pragma once

#include <string>

#include "tests/support/test_client.hpp"

namespace strandkv::test {

struct stream_fixture : server_fixture {
  /// Adds the entries 1-0 to `count`-0 to the stream `s`, each with the field `f` and the value `v`.
  void add_entries(int count) {
    for (int id = 1; id <= count; ++id) client("XADD s " + std::to_string(id) + " f v");
  }

  void pass(int milliseconds) { server.advance(std::chrono::milliseconds{milliseconds}); }

  /// What follows `name` in the reply to an XINFO command.
  std::string fact(std::string_view command, const std::string& name) {
    const std::string reply = client(command);
    const std::size_t start = reply.find("'" + name + "' ") + name.size() + 3;
    return reply.substr(start, reply.find_first_of(" ]", start) - start);
  }
};

}  // namespace strandkv::test
