// A test fixture: a fresh server for each test, and a clock that only the test moves.

#include <chrono>
#include <iostream>
#include <memory>

#include <boost/asio/detached.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_future.hpp>
#include <strandkv/server.hpp>

namespace asio = boost::asio;
using namespace std::chrono_literals;

namespace {

class store_fixture {
 public:
  // If the run fails, so does every call.
  store_fixture() { kv_.async_run(asio::detached); }

  strandkv::reply call(const strandkv::request& command) { return kv_.async_exec(command, asio::use_future).get(); }
  void advance(std::chrono::milliseconds time) { clock_->advance(time); }

 private:
  std::shared_ptr<strandkv::manual_clock> clock_ = std::make_shared<strandkv::manual_clock>();
  asio::thread_pool pool_{1};
  strandkv::server kv_{pool_.get_executor(), {.clock = clock_}};
};

bool a_lease_is_free_again_after_an_hour() {
  store_fixture store;
  const strandkv::request acquire{"SET", "lease", "mine", "NX", "EX", 3600};
  if (store.call(acquire).is_null()) return false;
  store.advance(59min);
  if (!store.call(acquire).is_null()) return false;
  store.advance(2min);
  return !store.call(acquire).is_null();
}

}  // namespace

int main() { std::cout << (a_lease_is_free_again_after_an_hour() ? "passed" : "failed") << '\n'; }
