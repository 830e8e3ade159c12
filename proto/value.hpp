#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace strandkv::proto {

/// A reply, read back from RESP2 or RESP3.
struct value {
  /// Each kind is its mark on the wire. RESP2's two nulls are `null` too.
  enum class kind : char {
    status = '+',
    error = '-',
    integer = ':',
    bulk = '$',
    real = ',',
    boolean = '#',
    big_number = '(',
    verbatim = '=',
    null = '_',
    array = '*',
    map = '%',
    set = '~',
    push = '>',
  };

  kind type = kind::null;
  /// A scalar as it was spelled.
  std::string text{};
  /// A map's keys and values alternate.
  std::vector<value> elements{};

  bool operator==(const value&) const = default;
};

class malformed_reply : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Takes the first reply off `input`, dropping attributes. If it has not arrived whole, returns nothing and leaves
/// `input` alone. Throws `malformed_reply` for what is not RESP, or nests more than 128 deep.
std::optional<value> read_value(std::string_view& input);

}  // namespace strandkv::proto
