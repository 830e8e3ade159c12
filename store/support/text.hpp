#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace strandkv::store {

// Letter case is ASCII's here, whatever the host's locale.

constexpr char to_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr char to_upper(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

constexpr bool equals_ignoring_case(std::string_view left, std::string_view right) {
  return left.size() == right.size() &&
         std::equal(left.begin(), left.end(), right.begin(), [](char a, char b) { return to_lower(a) == to_lower(b); });
}

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);

/// The non-empty pieces of `text` between separators.
std::vector<std::string_view> split(std::string_view text, char separator = ' ');

}  // namespace strandkv::store
