#pragma once

#include <string>

#include "proto/value.hpp"

namespace strandkv::test {

/// A reply on one line, as tests spell it. A bulk string is in single quotes, `nil` is any null, an array is in
/// brackets, and everything else keeps its mark: `+OK`, `-ERR syntax error`, `:1`, `,1.5`, `['a' :2 nil]`, `%['k'
/// 'v']`.
std::string notation_of(const proto::value& reply);

}  // namespace strandkv::test
