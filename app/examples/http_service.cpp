// An HTTP service that keeps its visitors' sessions and a rate limit in strandkv, and a client that tries it out.

#include <iostream>
#include <random>
#include <string>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <strandkv/server.hpp>

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::use_awaitable;
using asio::ip::tcp;
using http_request = http::request<http::string_body>;
using http_response = http::response<http::string_body>;

namespace {

constexpr int requests_per_minute = 3;
constexpr int session_seconds = 1800;

/// The integer that the first command between MULTI and EXEC answered.
asio::awaitable<std::int64_t> exec_counted(strandkv::server& kv, strandkv::request transaction) {
  const strandkv::reply replies = co_await kv.async_exec(std::move(transaction), use_awaitable);
  co_return replies.elements().back()[0].as_integer();
}

asio::awaitable<std::int64_t> count_request(strandkv::server& kv, const tcp::socket& from) {
  const std::string key = "rate:" + from.remote_endpoint().address().to_string();
  strandkv::request count;
  count.push("MULTI").push("INCR", key).push("EXPIRE", key, 60, "NX").push("EXEC");
  return exec_counted(kv, std::move(count));
}

asio::awaitable<std::int64_t> count_visit(strandkv::server& kv, const std::string& cookie) {
  const std::string key = "session:" + cookie;
  strandkv::request count;
  count.push("MULTI").push("HINCRBY", key, "visits", 1).push("EXPIRE", key, session_seconds).push("EXEC");
  return exec_counted(kv, std::move(count));
}

std::string new_cookie() {
  std::random_device random;
  std::string cookie = "id=";
  for (int digit = 0; digit < 32; ++digit) cookie += "0123456789abcdef"[random() % 16];
  return cookie;
}

asio::awaitable<http_response> answer(strandkv::server& kv, const tcp::socket& from, const http_request& asked) {
  const std::int64_t recent = co_await count_request(kv, from);
  if (recent > requests_per_minute) co_return http_response{http::status::too_many_requests, 11, "slow down"};

  // Only a cookie that this service gave out names a session.
  std::string cookie{asked[http::field::cookie]};
  const strandkv::request is_known{"EXISTS", "session:" + cookie};
  const strandkv::reply known = co_await kv.async_exec(is_known, use_awaitable);
  if (known.as_integer() == 0) cookie = new_cookie();

  const std::int64_t visits = co_await count_visit(kv, cookie);
  http_response response{http::status::ok, 11, "visit " + std::to_string(visits)};
  response.set(http::field::set_cookie, cookie);
  co_return response;
}

asio::awaitable<void> serve(strandkv::server& kv, tcp::socket socket) {
  boost::beast::flat_buffer buffer;
  for (;;) {
    http_request asked;
    boost::system::error_code closed;
    co_await http::async_read(socket, buffer, asked, asio::redirect_error(use_awaitable, closed));
    if (closed) co_return;
    http_response response = co_await answer(kv, socket, asked);
    response.prepare_payload();
    co_await http::async_write(socket, response, use_awaitable);
  }
}

void report(const std::exception_ptr& failure) try {
  if (failure) std::rethrow_exception(failure);
} catch (const std::exception& cause) {
  std::cerr << cause.what() << '\n';
}

void accept_visitors(strandkv::server& kv, tcp::acceptor& acceptor) {
  acceptor.async_accept([&](boost::system::error_code error, tcp::socket socket) {
    if (!error) asio::co_spawn(acceptor.get_executor(), serve(kv, std::move(socket)), report);
    if (acceptor.is_open()) accept_visitors(kv, acceptor);
  });
}

asio::awaitable<void> browse(tcp::endpoint site) {
  tcp::socket socket{co_await asio::this_coro::executor};
  co_await socket.async_connect(site, use_awaitable);
  boost::beast::flat_buffer buffer;
  http_request asked{http::verb::get, "/", 11};
  for (int count = 0; count <= requests_per_minute; ++count) {
    co_await http::async_write(socket, asked, use_awaitable);
    http_response response;
    co_await http::async_read(socket, buffer, response, use_awaitable);
    std::cout << response.result_int() << ' ' << response.body() << '\n';
    asked.set(http::field::cookie, response[http::field::set_cookie]);
  }
}

}  // namespace

int main() {
  asio::io_context io;
  strandkv::server kv{io.get_executor()};
  kv.async_run([&](boost::system::error_code error) {
    if (error) std::cerr << kv.failure() << '\n';
  });

  tcp::acceptor acceptor{io, {asio::ip::address_v4::loopback(), 0}};
  accept_visitors(kv, acceptor);
  asio::co_spawn(io, browse(acceptor.local_endpoint()), [&](const std::exception_ptr& failure) {
    report(failure);
    acceptor.close();
    kv.stop();
  });
  io.run();
}
