#pragma once

#include <vector>

#include <strandkv/reply.hpp>

#include "proto/reply_writer.hpp"
#include "proto/value.hpp"

namespace strandkv::app {

/// Makes a `reply` of what a command writes, with no RESP in between.
class reply_builder final : public proto::reply_writer {
 public:
  reply_builder() { set_version(proto::protocol::resp3); }

  bool empty() const { return written_.empty(); }
  /// What was written since the last call: null if nothing, and an array if several replies, as SUBSCRIBE gives.
  reply take();

 private:
  struct unfinished {
    proto::aggregate kind;
    std::size_t size;
    std::vector<reply> elements{};
  };

  void add(reply value);
  void end_innermost();

  void write_status(std::string_view text) override { add(reply::status(std::string{text})); }
  void write_error(std::string_view text) override { add(reply::error(std::string{text})); }
  void write_integer(std::int64_t value) override { add(reply::integer(value)); }
  void write_bulk(std::string_view bytes) override { add(reply::string(std::string{bytes})); }
  void write_real(double value) override { add(reply::real(value)); }
  void write_boolean(bool value) override { add(reply::boolean(value)); }
  void write_big_number(std::string_view digits) override { write_bulk(digits); }
  void write_verbatim(std::string_view text, std::string_view /*format*/) override { write_bulk(text); }
  void write_null(bool /*in_place_of_array*/) override { add({}); }
  void write_header(proto::aggregate kind, std::size_t size) override;
  open_aggregate write_open() override;
  void write_close(open_aggregate opened, proto::aggregate kind, std::size_t size) override;

  std::vector<unfinished> open_;
  std::vector<reply> written_;
};

/// The other way round, for what a host's command returns.
void write_reply(const reply& value, proto::reply_writer& out);

/// For pushed messages, which are encoded once for all their receivers.
reply message_from(proto::value decoded);

}  // namespace strandkv::app
