#include "store/persistence/rdb/payload.hpp"

#include "store/persistence/rdb/crc64.hpp"
#include "store/persistence/rdb/reader.hpp"
#include "store/persistence/rdb/value_decoder.hpp"
#include "store/persistence/rdb/value_encoder.hpp"

namespace strandkv::store::rdb {

void seal_payload(writer& body, version needed) {
  body.little_endian(static_cast<std::uint16_t>(needed));
  body.little_endian(crc64(body.view()));
}

std::optional<opened_payload> open_payload(std::string_view payload) {
  constexpr std::size_t footer_size = sizeof(std::uint16_t) + sizeof(std::uint64_t);
  if (payload.size() < footer_size) return std::nullopt;
  reader in{payload};
  const opened_payload opened{.body = in.bytes(payload.size() - footer_size),
                              .written_in = version{in.little_endian<std::uint16_t>()}};
  const std::uint64_t crc = in.checksum();
  if (!is_readable(opened.written_in) || in.little_endian<std::uint64_t>() != crc) return std::nullopt;
  return opened;
}

writer dump_value(const record& key, bool compressed) {
  const std::unique_ptr<value_encoder> encoder = encoder_for(key);
  writer out;
  out.code(encoder->format().type);
  encoder->write_all(out);
  if (compressed) out.compress();
  seal_payload(out, encoder->format().needs);
  return out;
}

owned_value read_value(const opened_payload& payload) {
  reader in{payload.body};
  const type_code type{in.byte()};
  if (type == type_code::string) return std::string{in.string()};
  const std::unique_ptr<value_decoder> decoder = decoder_for(type, payload.written_in);
  while (decoder->read_some(in)) {
  }
  std::unique_ptr<collection> items = decoder->take();
  require(items != nullptr, "a collection is empty");
  return items;
}

std::string dump_libraries(std::span<const std::string> sources) {
  writer out;
  for (const std::string& source : sources) {
    out.code(opcode::function);
    out.string(source);
  }
  out.compress();
  seal_payload(out, version::functions);
  return std::string{out.view()};
}

std::vector<std::string> read_libraries(std::string_view payload) {
  const std::optional<opened_payload> opened = open_payload(payload);
  require(opened.has_value(), "DUMP payload version or checksum are wrong");
  std::vector<std::string> sources;
  for (reader in{opened->body}; !in.at_end();) {
    const opcode found{in.byte()};
    require(found != opcode::prerelease_function, "Pre-GA function format not supported");
    require(found == opcode::function, "given type is not a function");
    try {
      sources.emplace_back(in.string());
    } catch (const format_error&) {
      throw format_error{"Failed loading library payload"};
    }
  }
  return sources;
}

}  // namespace strandkv::store::rdb
