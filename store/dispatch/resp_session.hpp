#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "proto/byte_buffer.hpp"
#include "proto/request_parser.hpp"
#include "store/dispatch/request_runner.hpp"
#include "store/dispatch/session.hpp"

namespace strandkv::store {

/// A session that is driven by RESP bytes. It decides when to run commands and when to stop; it moves no bytes itself.
class resp_session : public session {
 public:
  /// Why `run_requests` returned.
  enum class pause : std::uint8_t {
    needs_input,
    /// It has had its share of the strand, and goes on in the next turn.
    yielded,
    /// The client is not taking its replies.
    output_full,
    /// See `state()` and `held`.
    not_ready,
  };

  /// The input buffer of a client that is quiet.
  static constexpr std::size_t smallest_input = 1024;

  proto::shared_bytes_ptr give_word(std::string_view word) override;

 protected:
  explicit resp_session(request_runner& runner) : runner_{runner} {}

  /// Room for the next read. It stays in place until `input_arrived`, even while requests run.
  std::span<char> input_room();
  /// False, and the client is to be closed, if it has now sent more than it may.
  [[nodiscard]] bool input_arrived(std::size_t count);
  /// Makes the next `input_room` small again.
  void shrink_input() { wanted_room_ = smallest_input; }
  bool input_is_oversized() const { return input_.capacity() > 2 * (input_size() + next_room()); }
  std::size_t input_size() const { return input_.size() - consumed_; }
  std::size_t input_capacity() const { return input_.capacity(); }

  /// For an owner that reads on another thread. After a pause for input, it may lend the parser from `input_room` to
  /// `input_arrived`. That thread then calls `parse_ahead` with what it has read.
  void lend_parser();
  void parse_ahead(std::size_t count);

  /// `being_sent` is the output that the owner has taken but the client has not.
  pause run_requests(std::size_t being_sent);

 private:
  /// Returns whether the rest of the input holds no whole request.
  bool run_batch(std::size_t output_room);
  void drop_parsed_ahead();
  std::size_t next_room() const { return word_room_ + wanted_room_; }

  request_runner& runner_;
  proto::request_parser parser_;
  proto::byte_buffer input_;
  std::size_t consumed_ = 0;
  /// From `input_room` to `input_arrived`.
  bool room_is_lent_ = false;
  /// The former input buffer, which `give_word` gave up, while the batch whose words lie in it runs.
  proto::shared_bytes_ptr given_input_;
  /// How much of that batch's input went with it.
  std::size_t given_bytes_ = 0;
  std::size_t wanted_room_ = smallest_input;
  /// More room, while a word is on its way.
  std::size_t word_room_ = 0;
  /// Set while the parser is lent.
  std::optional<proto::request_limits> lent_limits_;
  std::unique_ptr<request_batch> parsed_ahead_;
};

}  // namespace strandkv::store
