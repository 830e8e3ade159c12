#ifndef _WIN32

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>
#include <system_error>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/datagram_protocol.hpp>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "app/standalone/process.hpp"

namespace strandkv::app {
namespace {

int checked(int result) {
  if (result < 0) throw std::system_error{errno, std::generic_category(), "cannot go into the background"};
  return result;
}

}  // namespace

void prepare_process() {
  for (const int ignored : {SIGPIPE, SIGHUP, SIGXFSZ}) std::signal(ignored, SIG_IGN);

  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  // macOS refuses its own hard limit, which is infinite.
  for (rlimit wanted{limit.rlim_max, limit.rlim_max}; wanted.rlim_cur > limit.rlim_cur; wanted.rlim_cur /= 2) {
    if (setrlimit(RLIMIT_NOFILE, &wanted) == 0) return;
  }
}

bool started_by_systemd() { return std::getenv("NOTIFY_SOCKET") != nullptr; }

void notify_systemd(std::string_view state) {
  const char* const address = std::getenv("NOTIFY_SOCKET");
  if (address == nullptr) return;
  std::string path = address;
  if (path.starts_with('@')) path[0] = '\0';  // A socket in the abstract namespace.

  using local = boost::asio::local::datagram_protocol;
  boost::asio::io_context io;
  // If systemd does not hear, it ends the service by its own timeout.
  boost::system::error_code ignored;
  local::socket{io, local{}}.send_to(boost::asio::buffer(state), local::endpoint{path}, 0, ignored);
}

background_process::background_process() {
  std::array<int, 2> ends{};
  checked(pipe(ends.data()));
  if (checked(fork()) != 0) {
    close(ends[1]);
    char ready = 0;
    _exit(read(ends[0], &ready, 1) == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  close(ends[0]);
  to_parent_ = ends[1];
  setsid();
}

void background_process::detach() {
  if (const int nowhere = open("/dev/null", O_RDWR); nowhere > STDERR_FILENO) {
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, standard);
    close(nowhere);
  }
  // This fails only if nobody waits any more.
  [[maybe_unused]] const ssize_t written = write(to_parent_, "", 1);
  close(to_parent_);
}

}  // namespace strandkv::app

#endif
