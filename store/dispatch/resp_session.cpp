#include "store/dispatch/resp_session.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "store/support/time_slice.hpp"

namespace strandkv::store {
namespace {

constexpr std::size_t largest_usual_read = std::size_t{64} * 1024;
constexpr std::size_t output_allowance = std::size_t{16} * 1024 * 1024;

}  // namespace

std::span<char> resp_session::input_room() {
  // Moving the rest only once it is the smaller part keeps a long backlog linear.
  if (consumed_ >= input_size()) input_.erase_front(std::exchange(consumed_, 0));
  if (input_is_oversized() && consumed_ == 0) input_.set_capacity(input_.size() + wanted_room_);
  char* const room = input_.prepare(wanted_room_);
  return {room, input_.capacity() - input_.size()};
}

bool resp_session::input_arrived(std::size_t count) {
  input_.commit(count);
  if (count >= wanted_room_) wanted_room_ = std::min(4 * wanted_room_, largest_usual_read);
  return input_size() + transaction.queued_bytes <= runner_.input_limit();
}

resp_session::pause resp_session::run_requests(std::size_t being_sent) {
  std::optional<time_slice> slice;
  while (takes_commands(*this)) {
    if (input_size() == 0) return pause::needs_input;
    // A client that does not read is held back, but its input is still taken, or one that writes a whole pipeline
    // first would wait forever. As that input piles up, commands run again: their replies may well be smaller.
    const std::size_t allowed = output_allowance + input_size() / 2;
    if (being_sent + output().size() > allowed) return pause::output_full;

    const auto [consumed, needs_input] =
        runner_.run_batch(*this, parser_, input_.view().substr(consumed_), allowed - being_sent);
    consumed_ += consumed;
    if (needs_input && takes_commands(*this)) return pause::needs_input;
    if (!slice) slice.emplace();
    if (takes_commands(*this) && (runner_.batch_was_long() || slice->used_up())) return pause::yielded;
  }
  return pause::not_ready;
}

}  // namespace strandkv::store
