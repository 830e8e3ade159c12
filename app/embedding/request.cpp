#include <cstring>

#include <strandkv/request.hpp>

namespace strandkv {

// Each word follows a header: twice its length, plus one if it begins a command.

void request::add_word(std::string_view bytes, bool is_name) {
  constexpr std::size_t usual_size = 96;
  if (encoded_.empty()) encoded_.reserve(usual_size);
  const std::size_t header = 2 * bytes.size() + (is_name ? 1 : 0);
  encoded_.append(reinterpret_cast<const char*>(&header), sizeof header).append(bytes);
}

std::size_t request::read(std::size_t position, std::vector<std::string_view>& words) const {
  words.clear();
  while (position < encoded_.size()) {
    std::size_t header = 0;
    std::memcpy(&header, encoded_.data() + position, sizeof header);
    if (header % 2 == 1 && !words.empty()) break;
    words.emplace_back(encoded_.data() + position + sizeof header, header / 2);
    position += sizeof header + header / 2;
  }
  return position;
}

}  // namespace strandkv
