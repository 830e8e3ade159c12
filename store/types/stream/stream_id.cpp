#include "store/types/stream/stream_id.hpp"

#include <charconv>

#include "proto/numbers.hpp"

namespace strandkv::store {
namespace {

/// Redis takes what C's strtoull takes, such as " 1", "+1" and "01", except a plain negative number.
std::optional<std::uint64_t> parse_id_part(std::string_view text) {
  if (text.starts_with('-') && proto::parse_integer(text)) return std::nullopt;
  const std::size_t start = text.find_first_not_of(" \t\n\v\f\r");
  if (start == std::string_view::npos) return std::nullopt;
  const bool negative = text[start] == '-';
  text.remove_prefix(negative || text[start] == '+' ? start + 1 : start);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return negative ? 0 - value : value;
}

}  // namespace

std::optional<stream_id> stream_id::parse(std::string_view text, std::uint64_t missing_sequence) {
  constexpr std::size_t longest_text = 127;
  if (text.size() > longest_text) return std::nullopt;
  const std::size_t dash = text.find('-');
  const auto ms = parse_id_part(text.substr(0, dash));
  const auto sequence = dash == std::string_view::npos ? missing_sequence : parse_id_part(text.substr(dash + 1));
  if (!ms || !sequence) return std::nullopt;
  return stream_id{*ms, *sequence};
}

id_text::id_text(stream_id id) {
  constexpr std::size_t most_digits = 20;
  char* out = std::to_chars(bytes_.data(), bytes_.data() + most_digits, id.ms).ptr;
  *out++ = '-';
  size_ = static_cast<std::size_t>(std::to_chars(out, out + most_digits, id.sequence).ptr - bytes_.data());
}

}  // namespace strandkv::store
