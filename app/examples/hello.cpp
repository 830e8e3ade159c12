#include <iostream>

#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_future.hpp>
#include <strandkv/server.hpp>

namespace asio = boost::asio;

int main() {
  asio::thread_pool pool{1};
  strandkv::server kv{pool.get_executor()};
  auto stopped = kv.async_run(asio::use_future);
  const strandkv::reply visits = kv.async_exec({"INCR", "visits"}, asio::use_future).get();
  std::cout << visits.as_integer() << '\n';

  kv.stop();
  stopped.get();
}
