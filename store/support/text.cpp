#include "store/support/text.hpp"

namespace strandkv::store {

std::string to_lower(std::string_view text) {
  std::string lowered{text};
  for (char& letter : lowered) letter = to_lower(letter);
  return lowered;
}

std::string to_upper(std::string_view text) {
  std::string raised{text};
  for (char& letter : raised) letter = to_upper(letter);
  return raised;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find(separator));
    if (!piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
  }
  return pieces;
}

}  // namespace strandkv::store
