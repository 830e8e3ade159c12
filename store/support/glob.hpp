#pragma once

#include <string_view>

namespace strandkv::store {

/// Matches Redis's patterns: `*`, `?`, `[a-z]`, `[^a]` and `\` to escape.
/// Takes no more steps than the product of the two lengths, however many stars there are.
/// As in Redis, a pattern with over a thousand separate stars matches nothing.
bool glob_matches(std::string_view pattern, std::string_view text);

}  // namespace strandkv::store
