#include "store/support/glob.hpp"

#include <algorithm>
#include <cstddef>

namespace strandkv::store {
namespace {

/// Takes a class, from after its `[`, off `pattern`. The end of the pattern also ends the class.
bool take_class(std::string_view& pattern, char byte) {
  const bool negated = pattern.starts_with('^');
  if (negated) pattern.remove_prefix(1);
  bool found = false;
  while (!pattern.empty() && pattern[0] != ']') {
    std::size_t length = 1;
    if (pattern[0] == '\\' && pattern.size() >= 2) {
      length = 2;
    } else if (pattern.size() >= 3 && pattern[1] == '-') {
      length = 3;
    }
    // Ranges order bytes as signed, as Redis does on x86.
    const auto first = static_cast<signed char>(pattern[length == 2 ? 1 : 0]);
    const auto last = static_cast<signed char>(pattern[length - 1]);
    const auto wanted = static_cast<signed char>(byte);
    found = found || (std::min(first, last) <= wanted && wanted <= std::max(first, last));
    pattern.remove_prefix(length);
  }
  if (!pattern.empty()) pattern.remove_prefix(1);
  return found != negated;
}

/// Takes the part that stands for one byte off `pattern`, and tells whether `byte` fits it.
bool take_single(std::string_view& pattern, char byte) {
  char wanted = pattern[0];
  pattern.remove_prefix(1);
  if (wanted == '?') return true;
  if (wanted == '[') return take_class(pattern, byte);
  if (wanted == '\\' && !pattern.empty()) {
    wanted = pattern[0];
    pattern.remove_prefix(1);
  }
  return wanted == byte;
}

}  // namespace

bool glob_matches(std::string_view pattern, std::string_view text) {
  // Only the latest star is ever retried: whatever an earlier one could swallow, it can too.
  constexpr int most_stars = 1000;
  int stars = 0;
  std::string_view pattern_after_star;
  std::string_view text_after_star;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      if (pattern.empty()) return true;
      if (!pattern.starts_with('*') && ++stars > most_stars) return false;
      pattern_after_star = pattern;
      text_after_star = text;
    } else if (!pattern.empty() && take_single(pattern, text[0])) {
      text.remove_prefix(1);
    } else if (pattern_after_star.empty()) {
      return false;
    } else {
      text_after_star.remove_prefix(1);
      pattern = pattern_after_star;
      text = text_after_star;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace strandkv::store
