// TRANSFER moves money between two accounts atomically. Clients on a socket can call it too.

#include <iostream>
#include <string>

#include <boost/asio/io_context.hpp>
#include <strandkv/server.hpp>

using boost::system::error_code;
using strandkv::reply;

namespace {

reply transfer(strandkv::invocation& run) {
  const std::string from{run.words()[1]};
  const std::string_view to = run.words()[2];
  // A word that is no number throws, and the caller gets that as an error.
  const std::int64_t amount = reply::string(std::string{run.words()[3]}).as_integer();
  if (amount <= 0) return reply::error("ERR the amount must be positive");

  const reply balance = run.call("GET", from);
  const std::int64_t funds = balance.is_null() ? 0 : balance.as_integer();
  if (funds < amount) return reply::error("FUNDS " + from + " has only " + std::to_string(funds));
  // Nothing is undone after an error, so the write that can fail comes first.
  run.call("INCRBY", to, amount);
  return run.call("DECRBY", from, amount);
}

void print(error_code error, const reply& left) {
  std::cout << (error ? error.message() : std::to_string(left.as_integer()) + " left") << '\n';
}

}  // namespace

int main() {
  const strandkv::command transfer_command{.name = "transfer",
                                           .syntax = "source destination amount",
                                           .summary = "Moves an amount between two accounts.",
                                           .arity = 4,
                                           .keys = {.first = 1, .last = 2},
                                           .handler = transfer};
  boost::asio::io_context io;
  strandkv::server kv{io.get_executor(), {.commands = {transfer_command}}};
  kv.async_run([&](error_code error) {
    if (error) std::cerr << kv.failure() << '\n';
  });

  kv.async_exec({"SET", "alice", 100}, [&](error_code /*error*/, const reply& /*ok*/) {
    kv.async_exec({"TRANSFER", "alice", "bob", 30}, [&](error_code error, const reply& left) {
      print(error, left);
      kv.async_exec({"TRANSFER", "alice", "bob", 500}, [&](error_code refused, const reply& why) {
        print(refused, why);
        kv.stop();
      });
    });
  });
  io.run();
}
