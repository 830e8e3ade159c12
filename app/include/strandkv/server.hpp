#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/asio/any_io_executor.hpp>

namespace strandkv {

struct options {
  std::optional<std::uint16_t> port{};
  bool persistent = false;
  std::vector<std::pair<std::string, std::string>> settings{};
  std::function<void(std::string_view)> log{};
};

class server {
 public:
  server(const boost::asio::any_io_executor& executor, const options& chosen);
  ~server();
  void async_run(std::function<void(const std::string&)> on_stop);
  void stop();

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace strandkv
