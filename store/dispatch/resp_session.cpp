#include "store/dispatch/resp_session.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "store/support/time_slice.hpp"

namespace strandkv::store {
namespace {

/// The room for a read grows to this while reads keep filling it.
constexpr std::size_t largest_usual_read = 64UZ * 1024;
/// After a longer request than that, up to this, the next read gets room for another like it.
constexpr std::size_t longest_expected_request = 2UZ * 1024 * 1024;
/// A client with more unsent replies than this runs no commands for now.
constexpr std::size_t output_allowance = 16UZ * 1024 * 1024;

/// The room to make for the rest of a long word. The buffer reaches its full size in steps of four times, counted
/// back from that size. So only a third is ever copied, and yet memory follows what has arrived, not what is announced.
std::size_t room_for_word(std::size_t arrived, std::size_t missing, std::size_t next_read) {
  std::size_t step = arrived + missing;
  while (step / 4 > arrived + next_read) step /= 4;
  return step - arrived;
}

}  // namespace

std::span<char> resp_session::input_room() {
  drop_parsed_ahead();
  // Moving the rest only once it is the smaller part keeps a long backlog linear.
  if (consumed_ >= input_size()) input_.erase_front(std::exchange(consumed_, 0));
  word_room_ = room_for_word(input_size(), parser_.missing_bytes(), wanted_room_);
  if (input_is_oversized() && consumed_ == 0) {
    proto::byte_buffer smaller;
    smaller.set_capacity(input_.size() + next_room());
    smaller.append(input_.view());
    runner_.garbage().dispose(std::exchange(input_, std::move(smaller)));
    parsed_ahead_.reset();
  }
  room_is_lent_ = true;
  char* const room = input_.prepare(next_room());
  return {room, input_.capacity() - input_.size()};
}

bool resp_session::input_arrived(std::size_t count) {
  room_is_lent_ = false;
  lent_limits_.reset();
  input_.commit(count);
  if (count >= wanted_room_ && wanted_room_ < largest_usual_read) {
    wanted_room_ = std::min(4 * wanted_room_, largest_usual_read);
  }
  return input_size() + transaction.queued_bytes <= runner_.input_limit();
}

proto::shared_bytes_ptr resp_session::give_word(std::string_view word) {
  const bool is_in_input = std::less_equal{}(input_.data(), word.data()) &&
                           std::less_equal{}(word.data() + word.size(), input_.data() + input_.size());
  if (room_is_lent_ || !is_in_input) return {};
  const std::size_t tolerated_waste = word.size() / 16;
  if (input_.capacity() > word.size() + tolerated_waste) return {};

  const auto start = static_cast<std::size_t>(word.data() - input_.data());
  const std::size_t end = start + word.size();
  proto::byte_buffer whole = std::exchange(input_, proto::byte_buffer{input_.view().substr(end)});
  whole.truncate(end);
  given_bytes_ = end - std::exchange(consumed_, 0);
  return given_input_ = proto::share(std::move(whole), start);
}

void resp_session::lend_parser() {
  constexpr std::size_t most_requests = 1024;
  if (!parsed_ahead_) parsed_ahead_ = std::make_unique<request_batch>(runner_.commands(), most_requests);
  lent_limits_ = runner_.limits_of(*this);
}

void resp_session::parse_ahead(std::size_t count) {
  if (lent_limits_) parsed_ahead_->parse(parser_, {input_.data() + consumed_, input_size() + count}, *lent_limits_);
}

/// Its words are views of the input, which is about to move.
void resp_session::drop_parsed_ahead() {
  if (!parsed_ahead_ || parsed_ahead_->requests().empty()) return;
  parsed_ahead_->clear();
  parser_.reset();
}

resp_session::pause resp_session::run_requests(std::size_t being_sent) {
  std::optional<time_slice> slice;
  while (takes_commands(*this)) {
    if (input_size() == 0) return pause::needs_input;
    // A client that does not read is held back, but its input is still taken, or one that writes a whole pipeline
    // first would wait forever. As that input piles up, commands run again: their replies may well be smaller.
    const std::size_t allowed = output_allowance + input_size() / 2;
    if (being_sent + output().size() > allowed) return pause::output_full;

    const bool ran_all_whole_requests = run_batch(allowed - being_sent);
    if (ran_all_whole_requests && takes_commands(*this)) return pause::needs_input;
    // Most reads are one batch, and those never look at this clock.
    if (!slice) slice.emplace();
    if (takes_commands(*this) && (runner_.batch_was_long() || slice->used_up())) return pause::yielded;
  }
  return pause::not_ready;
}

bool resp_session::run_batch(std::size_t output_room) {
  using enum proto::parse_result::kind;
  const bool is_parsed = parsed_ahead_ && !parsed_ahead_->requests().empty();
  request_batch& batch = is_parsed ? *parsed_ahead_ : runner_.shared_batch();
  if (!is_parsed) batch.parse(parser_, input_.view().substr(consumed_), runner_.limits_of(*this));
  const std::size_t parsed = batch.requests().size();
  const auto ending = batch.ending();
  // A malformed request is met again once it comes first, as the commands before it may change the limits.
  if (parsed == 0 && ending == malformed) runner_.refuse_malformed(*this, parser_.error());

  const std::size_t taken = runner_.run(*this, batch, output_room);
  if (taken > 0) {
    consumed_ += batch.requests()[taken - 1].end - std::exchange(given_bytes_, 0);
    // A long request is often followed by more, and growing the buffer anew for each would copy it several times.
    const std::size_t first_length = batch.requests()[0].end;
    const bool was_long = first_length > largest_usual_read && first_length <= longest_expected_request;
    wanted_room_ = was_long ? first_length : std::min(wanted_room_, largest_usual_read);
  }
  if (taken < parsed) parser_.reset();
  batch.clear();
  given_input_.reset();
  return taken == parsed && ending == incomplete;
}

}  // namespace strandkv::store
