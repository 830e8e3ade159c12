#include "proto/reply_writer.hpp"

namespace strandkv::proto {

void reply_writer::error(std::string_view text) {
  constexpr std::size_t longest_code = 31;
  const std::size_t space = text.find(' ');
  error_code_ = space > 0 && space <= longest_code ? text.substr(0, space) : "ERR";
  write_error(text);
}

}  // namespace strandkv::proto
