#include "tests/support/test_client.hpp"

#include <algorithm>
#include <stdexcept>

namespace strandkv::test {

test_client::test_client(test_server& server) : resp_session{server.parts().requests}, server_{server} {
  server.parts().keys.refresh_time();
  server.parts().sessions.add(*this, server.parts().keys.now());
  server.clients_.push_back(this);
}

test_client::~test_client() {
  disconnect();
  std::erase(server_.clients_, this);
}

void test_client::disconnect() {
  if (std::exchange(connected_, false)) server_.parts().sessions.remove(*this);
}

std::string test_client::operator()(std::string_view line) {
  send(std::string{line} + "\r\n");
  return read();
}

std::string test_client::call(const std::vector<std::string>& words) {
  proto::byte_buffer request;
  proto::encode_command(request, std::vector<std::string_view>(words.begin(), words.end()));
  send(request.view());
  return read();
}

proto::value test_client::ask(std::string_view line) {
  send(std::string{line} + "\r\n");
  std::vector<proto::value> replies = take_replies();
  if (replies.size() != 1) throw std::runtime_error{fmt::format("{} replies to {}", replies.size(), line)};
  return std::move(replies[0]);
}

void test_client::send(std::string_view bytes) {
  while (!bytes.empty() && connected_) {
    const std::span<char> room = input_room();
    const std::size_t count = bytes.copy(room.data(), room.size());
    bytes.remove_prefix(count);
    if (!input_arrived(count)) disconnect();
  }
  wake();
  resume();
  if (server_.settles_by_itself) server_.settle();
}

void test_client::resume() {
  if (!connected_) return;
  const pause reason = run_requests(0);
  if (reason == pause::yielded || reason == pause::output_full) wake();
}

void test_client::release(store::log_offset barrier, store::log_offset safe) {
  if (held) return;
  if (connected_) server_.parts().sessions.on_buffers_changed(*this);
  if (state() == store::session_state::killed) disconnect();
  if (!connected_) return;
  if (!output().empty()) held_.emplace_back(barrier, output().take());
  for (; !held_.empty() && held_.front().first <= safe; held_.pop_front()) received_ += held_.front().second;
  if (is_ending() && held_.empty()) disconnect();
}

std::vector<proto::value> test_client::take_replies() {
  std::vector<proto::value> replies;
  std::string_view rest = received_;
  while (std::optional<proto::value> reply = proto::read_value(rest)) replies.push_back(std::move(*reply));
  if (!rest.empty()) throw std::runtime_error{"an incomplete reply: " + std::string{rest}};
  received_.clear();
  return replies;
}

std::string test_client::read() {
  std::string text;
  for (const proto::value& reply : take_replies()) text += (text.empty() ? "" : " ") + notation_of(reply);
  return text;
}

}  // namespace strandkv::test
