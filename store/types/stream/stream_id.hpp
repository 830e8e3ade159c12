#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace strandkv::store {

struct stream_id {
  static constexpr std::uint64_t largest_part = std::numeric_limits<std::uint64_t>::max();
  static constexpr stream_id max() { return {largest_part, largest_part}; }

  /// Reads "ms-sequence", or "ms" alone, which gets `missing_sequence`.
  static std::optional<stream_id> parse(std::string_view text, std::uint64_t missing_sequence = 0);

  std::optional<stream_id> next() const {
    if (sequence < largest_part) return stream_id{ms, sequence + 1};
    return ms < largest_part ? std::optional{stream_id{ms + 1, 0}} : std::nullopt;
  }
  std::optional<stream_id> previous() const {
    if (sequence > 0) return stream_id{ms, sequence - 1};
    return ms > 0 ? std::optional{stream_id{ms - 1, largest_part}} : std::nullopt;
  }
  friend auto operator<=>(const stream_id&, const stream_id&) = default;

  std::uint64_t ms = 0;
  std::uint64_t sequence = 0;
};

/// An ID as "ms-sequence".
class id_text {
 public:
  explicit id_text(stream_id id);

  std::string_view view() const { return {bytes_.data(), size_}; }
  operator std::string_view() const { return view(); }

 private:
  std::array<char, 41> bytes_;
  std::size_t size_;
};

}  // namespace strandkv::store
