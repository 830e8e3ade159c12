#include <iostream>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <strandkv/server.hpp>

int main(int argc, char** argv) {
  strandkv::options chosen{
      .port = 6379, .persistent = true, .log = [](std::string_view line) { std::cout << line << std::endl; }};
  for (int index = 1; index + 1 < argc; index += 2) chosen.settings.emplace_back(argv[index] + 2, argv[index + 1]);
  boost::asio::io_context io{1};
  strandkv::server server{io.get_executor(), chosen};
  boost::asio::signal_set signals{io, SIGINT, SIGTERM};
  signals.async_wait([&](boost::system::error_code error, int) {
    if (!error) server.stop();
  });
  int status = 0;
  server.async_run([&](const std::string& failure) {
    if (!failure.empty()) std::cerr << failure << '\n';
    status = failure.empty() ? 0 : 1;
    signals.cancel();
  });
  io.run();
  return status;
}
