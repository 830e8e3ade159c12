#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace strandkv::proto {

/// Splits a line of an inline command or of a redis.conf, with its "double" and 'single' quotes, onto `words`.
/// A word without quotes is a view of `line`; one with quotes is a view of a new string in `unquoted`.
/// False if a quote is left open, or is closed in the middle of a word.
bool split_inline_words(std::string_view line, std::vector<std::string_view>& words, std::deque<std::string>& unquoted);

/// `text` in double quotes, as printable ASCII that `split_inline_words` reads back as one word.
std::string quote_word(std::string_view text);

}  // namespace strandkv::proto
