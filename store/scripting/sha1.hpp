#pragma once

#include <array>
#include <string_view>

namespace strandkv::store {

/// A SHA-1 in lower-case hexadecimal, as scripts are named.
class sha1_digest {
 public:
  static constexpr std::size_t length = 40;

  explicit sha1_digest(std::string_view bytes);

  std::string_view text() const { return {digits_.data(), digits_.size()}; }

 private:
  std::array<char, length> digits_{};
};

}  // namespace strandkv::store
