#include "store/persistence/aof/batch_line.hpp"

#include <array>
#include <charconv>

#include <fmt/compile.h>

#include "store/support/hash_bytes.hpp"

namespace strandkv::store::aof {
namespace {

/// Takes a colon and a number off the front of `text`.
template <class Number>
bool take_field(std::string_view& text, Number& value) {
  if (!text.starts_with(':')) return false;
  const auto [end, error] = std::from_chars(text.data() + 1, text.data() + text.size(), value, 16);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc{};
}

}  // namespace

std::optional<batch_line> batch_line::parse(std::string_view text) {
  if (!text.starts_with(mark)) return std::nullopt;
  text.remove_prefix(mark.size() - 1);
  batch_line line;
  const bool whole = take_field(text, line.salt) && take_field(text, line.length) && take_field(text, line.synced) &&
                     take_field(text, line.checksum) && text.empty();
  return whole ? std::optional{line} : std::nullopt;
}

std::string batch_line::prefix(std::uint32_t salt) { return fmt::format("{}{:08x}:", mark, salt); }

std::uint64_t batch_line::checksum_of(std::string_view commands, std::uint64_t offset) const {
  std::array<char, 24> place{};
  std::size_t index = 0;
  for (const std::uint64_t field : {std::uint64_t{salt}, offset, synced}) {
    for (unsigned shift = 0; shift < 64; shift += 8) place[index++] = static_cast<char>(field >> shift);
  }
  return hash_bytes({place.data(), place.size()}, hash_bytes(commands, 0));
}

void batch_line::append_to(proto::byte_buffer& out) const {
  out.commit_to(fmt::format_to(out.prepare(longest), FMT_COMPILE("{}{:08x}:{:x}:{:x}:{:016x}\r\n"), mark, salt, length,
                               synced, checksum));
}

}  // namespace strandkv::store::aof
