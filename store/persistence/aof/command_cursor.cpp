#include "store/persistence/aof/command_cursor.hpp"

#include <algorithm>

#include "store/support/text.hpp"

namespace strandkv::store::aof {

command_cursor::outcome command_cursor::next() {
  for (start_ = end_; bytes_.substr(start_).starts_with('#');) {
    const std::size_t line_end = bytes_.find('\n', start_);
    if (line_end == std::string_view::npos) return outcome::incomplete;
    start_ = end_ = line_end + 1;
  }
  if (at_end()) return outcome::incomplete;
  if (bytes_[start_] != '*') return outcome::malformed;

  constexpr proto::request_limits limits{.bulk_length = std::int64_t{4095} * 1024 * 1024};
  parser_.reset();
  parsed_.clear();
  const proto::parse_result found = parser_.parse(bytes_.substr(start_), limits, parsed_);
  if (found.status == proto::parse_result::kind::incomplete) return outcome::incomplete;
  const auto stands_on_its_line = [](std::string_view word) {
    return *(word.data() - 1) == '\n' && std::string_view{word.data() + word.size(), 2} == "\r\n";
  };
  if (words().empty() || !std::ranges::all_of(words(), stands_on_its_line)) return outcome::malformed;
  end_ = start_ + found.length;
  return outcome::command;
}

bool command_cursor::is(std::string_view name) const { return equals_ignoring_case(words()[0], name); }

}  // namespace strandkv::store::aof
