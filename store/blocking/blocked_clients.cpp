#include "store/blocking/blocked_clients.hpp"

namespace strandkv::store {
unix_ms deadline_after_seconds(arg_reader&, std::string_view, unix_ms) { return never; }
unix_ms deadline_after_milliseconds(arg_reader&, std::string_view, unix_ms) { return never; }
class blocked_clients::lines {};
blocked_clients::blocked_clients(core&) {}
blocked_clients::~blocked_clients() = default;
void blocked_clients::block(command_context&, const arg_reader&, reply_writer& reply, const wait_condition&) {
  reply.null_array();
}
void blocked_clients::retry_at(const session&, unix_ms) {}
void blocked_clients::signal(std::size_t, std::string_view) {}
}  // namespace strandkv::store
