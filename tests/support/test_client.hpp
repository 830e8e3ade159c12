#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/value.hpp"
#include "store/dispatch/resp_session.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/test_server.hpp"

namespace strandkv::test {

/// A client that goes through the real parser, dispatch and durability barrier, with no socket.
class test_client final : public store::resp_session {
 public:
  explicit test_client(test_server& server);
  ~test_client() override;

  /// Sends a line as redis-cli would split it, and returns `read()`.
  std::string operator()(std::string_view line);
  /// The same for words that are binary or too long for a line.
  std::string call(const std::vector<std::string>& words);
  /// For a reply that is to be taken apart. Throws unless exactly one arrived.
  proto::value ask(std::string_view line);

  /// Gives the server these bytes and lets it settle.
  void send(std::string_view bytes);
  /// All that has arrived since the last read, in the notation of `notation_of`, with spaces between replies.
  /// Empty if nothing has.
  std::string read();
  std::string read_bytes() { return std::exchange(received_, {}); }

  bool connected() const { return connected_; }
  void disconnect();

 private:
  friend class test_server;

  void wake() override { server_.request_flush(); }
  void resume();
  void release(store::log_offset barrier, store::log_offset safe);
  std::vector<proto::value> take_replies();

  test_server& server_;
  bool connected_ = true;
  std::deque<std::pair<store::log_offset, std::string>> held_;
  std::string received_;
};

/// For `BOOST_FIXTURE_TEST_SUITE`.
struct server_fixture {
  test_server server;
  test_client client{server};
};

}  // namespace strandkv::test
