#include "store/support/logger.hpp"

#include <string>

namespace strandkv::store {

void logger::write(log_level level, std::string_view line) const {
  if (level < threshold_ || !sink_) return;
  std::string escaped;
  for (const char byte : line) {
    const auto code = static_cast<unsigned char>(byte);
    if (code < ' ' || code == 0x7f) {
      escaped += fmt::format("\\x{:02x}", code);
    } else {
      escaped += byte;
    }
  }
  sink_(level, escaped);
}

void logger::write_formatted(log_level level, fmt::string_view format, fmt::format_args args) const {
  if (level >= threshold_) write(level, fmt::vformat(format, args));
}

}  // namespace strandkv::store
