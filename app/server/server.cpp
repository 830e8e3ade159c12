#include <strandkv/server.hpp>

#include "net/reactor.hpp"
#include "store/persistence/files/native_file_system.hpp"

namespace strandkv {

struct server::state {
  std::shared_ptr<net::reactor> reactor;
};

server::server(const boost::asio::any_io_executor& executor, const options& chosen)
    : state_{std::make_unique<state>()} {
  state_->reactor = net::reactor::create(
      executor, {.files = chosen.persistent ? store::native_file_system() : nullptr,
                 .log = [log = chosen.log](store::log_level, std::string_view line) { log(line); }});
  if (chosen.port) state_->reactor->listeners().set_default_port(*chosen.port);
  for (const auto& [name, value] : chosen.settings) {
    store::setting* const found = state_->reactor->engine().parts().settings.find(name);
    if (found == nullptr || found->assign(value)) chosen.log("Not applied: " + name);
  }
}

server::~server() { state_->reactor->shut_down({}); }

void server::async_run(std::function<void(const std::string&)> on_stop) {
  net::reactor& reactor = *state_->reactor;
  reactor.strand().post([&reactor, on_stop = std::move(on_stop)] { reactor.start(on_stop); });
}

void server::stop() {
  net::reactor& reactor = *state_->reactor;
  reactor.strand().post([&reactor] { reactor.engine().request_shutdown(); });
}

}  // namespace strandkv
