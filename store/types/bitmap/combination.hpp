#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace strandkv::store::bitmap {

/// Named for the sources in which a bit must be set for it to be set in the result.
enum class combination : std::uint8_t {
  all,
  any,
  odd_number,
  exactly_one,
  /// Of a single source.
  none,
  only_first,
  only_others,
  first_and_other,
};

/// Fills `result`, which is as long as the longest source; shorter ones are padded with zeros.
/// The time follows the total size of the sources.
void combine(combination wanted, std::span<const std::string_view> sources, std::span<char> result);

}  // namespace strandkv::store::bitmap
