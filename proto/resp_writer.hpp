#pragma once

#include <span>
#include <string_view>

#include "proto/output_buffer.hpp"
#include "proto/reply_writer.hpp"

namespace strandkv::proto {

/// Appends a command as clients send it: an array of bulk strings.
void encode_command(byte_buffer& out, std::span<const std::string_view> words);

/// Writes replies as RESP bytes.
class resp_writer final : public reply_writer {
 public:
  explicit resp_writer(output_buffer& out, protocol version = protocol::resp2) : out_{out} { set_version(version); }

 private:
  void write_status(std::string_view text) override;
  void write_error(std::string_view text) override;
  void write_integer(std::int64_t value) override;
  void write_bulk(std::string_view bytes) override;
  void write_shared_bulk(const shared_bytes& bytes) override;
  void write_real(double value) override;
  void write_real_digits(std::string_view digits) override { write_line(',', digits); }
  void write_boolean(bool value) override;
  void write_big_number(std::string_view digits) override;
  void write_verbatim(std::string_view text, std::string_view format) override;
  void write_null(bool in_place_of_array) override;
  void write_header(aggregate kind, std::size_t size) override;
  open_aggregate write_open() override;
  void write_close(open_aggregate opened, aggregate kind, std::size_t size) override;

  void write_line(char mark, std::string_view text);

  output_buffer& out_;
};

/// RESP bytes that many readers can share, as `write(reply_writer&)` produces them.
template <class Write>
shared_bytes_ptr encode_shared(protocol version, const Write& write) {
  output_buffer out;
  resp_writer writer{out, version};
  write(writer);
  return share(out.shared_size() == 0 ? std::move(out.tail()) : byte_buffer{out.take()});
}

}  // namespace strandkv::proto
