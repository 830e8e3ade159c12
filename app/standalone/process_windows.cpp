#ifdef _WIN32

#include <stdexcept>

#include "app/standalone/process.hpp"

namespace strandkv::app {

// Windows has neither those signals nor a limit on sockets, nor systemd.
void prepare_process() {}
bool started_by_systemd() { return false; }
void notify_systemd(std::string_view /*state*/) {}

background_process::background_process() { throw std::runtime_error{"daemonize is not available on Windows"}; }
void background_process::detach() {}

}  // namespace strandkv::app

#endif
