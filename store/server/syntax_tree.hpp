#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace strandkv::store {

/// One argument of a command, in the terms of COMMAND DOCS.
struct syntax_node {
  std::string name;
  /// "key", "string", "pure-token", "oneof" or "block".
  std::string_view type;
  std::string_view token{};
  bool optional = false;
  bool multiple = false;
  bool multiple_token = false;
  std::vector<syntax_node> children{};
};

/// Reads the `syntax` of a `command_spec`.
std::vector<syntax_node> parse_syntax(std::string_view syntax);

}  // namespace strandkv::store
