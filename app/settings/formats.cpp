#include "app/settings/formats.hpp"

#include <istream>
#include <utility>

namespace strandkv::app {

settings_text::settings_text(std::istream& input, std::string name) : source{std::move(name)} {
  // Stopping at a zero byte also keeps a data file that was named by mistake from being read whole.
  if (std::getline(input, text, '\0') && !input.eof()) {
    throw settings_error{source, "this is not UTF-8 text; if it is UTF-16, save it again as UTF-8"};
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
}

bool settings_text::is_json() const {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return store::to_lower(source).ends_with(".json") || (first != std::string::npos && text[first] == '{');
}

std::vector<setting> settings_text::parse() const {
  return is_json() ? parse_json(text, source) : parse_conf(text, source);
}

}  // namespace strandkv::app
