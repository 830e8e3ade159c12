#include <algorithm>
#include <deque>
#include <utility>

#include <fmt/core.h>

#include "app/settings/formats.hpp"
#include "proto/inline_words.hpp"

namespace strandkv::app {

setting make_setting(std::span<const std::string_view> words, std::string origin) {
  setting made{.name = std::string{words[0]}, .value = "", .origin = std::move(origin), .words = words.size() - 1};
  for (const std::string_view word : words.subspan(1)) {
    const bool needs_quotes = made.words > 1 && (word.empty() || word.find_first_of(" \"'") != std::string_view::npos);
    if (!made.value.empty()) made.value += ' ';
    made.value += needs_quotes ? proto::quote_word(word) : word;
  }
  return made;
}

std::vector<setting> parse_conf(std::string_view text, std::string_view source) {
  std::vector<setting> found;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (line.starts_with('#')) continue;

    std::string origin = fmt::format("{}, line {}", source, number);
    std::vector<std::string_view> words;
    std::deque<std::string> unquoted;
    if (!proto::split_inline_words(line, words, unquoted)) throw settings_error{origin, "unbalanced quotes"};
    if (!words.empty()) found.push_back(make_setting(words, std::move(origin)));
  }
  return found;
}

}  // namespace strandkv::app
