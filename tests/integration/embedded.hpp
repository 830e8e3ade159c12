#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/cancellation_signal.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/test/unit_test.hpp>
#include <strandkv/session.hpp>

namespace strandkv::test {

namespace asio = boost::asio;
using boost::system::error_code;

/// Scalars as they are, and aggregates in brackets.
inline std::string spelled(const reply& value) {
  using enum reply::kind;
  const reply::kind type = value.type();
  if (type == null) return "null";
  if (type == integer || type == boolean) return std::to_string(value.as_integer());
  if (type == real) return std::to_string(value.as_real());
  if (type == status || type == error || type == string) return value.as_string();
  std::string all;
  for (const reply& element : value.elements()) all += (all.empty() ? "" : " ") + spelled(element);
  return '[' + all + ']';
}

/// A call that has begun.
struct pending_call {
  void cancel() { signal.emit(asio::cancellation_type::terminal); }

  asio::cancellation_signal signal;
  bool done = false;
  error_code error;
  reply value;
};
using call_ptr = std::shared_ptr<pending_call>;

inline auto recorded_in(const call_ptr& call) {
  return asio::bind_cancellation_slot(call->signal.slot(), [call](error_code error, reply value) {
    call->done = true;
    call->error = error;
    call->value = std::move(value);
  });
}

/// A server on a loop that the test turns.
struct embedded {
  void start(options chosen = {}) {
    kv.emplace(io.get_executor(), std::move(chosen));
    ended.reset();
    kv->async_run([this](error_code error) { ended = error; });
  }

  void run_until(const std::function<bool()>& condition) {
    io.restart();
    while (!condition()) BOOST_TEST_REQUIRE(io.run_one() == 1U);
  }
  void stop() {
    kv->stop();
    run_until([this] { return ended.has_value(); });
  }

  template <class Client>
  static call_ptr begin(Client& client, request commands) {
    call_ptr call = std::make_shared<pending_call>();
    client.async_exec(std::move(commands), recorded_in(call));
    return call;
  }
  call_ptr begin(request commands) { return begin(*kv, std::move(commands)); }
  static call_ptr receive(session& client) {
    call_ptr call = std::make_shared<pending_call>();
    client.async_receive(recorded_in(call));
    return call;
  }

  call_ptr await(call_ptr call) {
    run_until([&] { return call->done; });
    return call;
  }
  std::string ask(request commands) { return spelled(await(begin(std::move(commands)))->value); }
  std::string ask(session& client, request commands) {
    return spelled(await(begin(client, std::move(commands)))->value);
  }

  asio::io_context io;
  std::optional<error_code> ended;
  std::optional<server> kv;
};

}  // namespace strandkv::test
