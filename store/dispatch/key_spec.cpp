#include "store/dispatch/key_spec.hpp"

#include <iterator>

#include "proto/numbers.hpp"
#include "store/support/text.hpp"

namespace strandkv::store {

std::optional<key_range> key_spec::locate_several(std::span<const std::string_view> words) const {
  if (shape == layout::unknown) return key_range{};
  const std::int64_t size = std::ssize(words);
  const auto word = [words](std::int64_t at) { return words[static_cast<std::size_t>(at)]; };

  std::int64_t first = index < 0 ? size + index : index;
  if (!keyword.empty()) {
    const auto inside = [&] { return first >= 1 && first < size - 1; };
    while (inside() && !equals_ignoring_case(word(first), keyword)) first += index < 0 ? -1 : 1;
    if (!inside()) return key_range{};
    ++first;
  }
  if (first >= size) return std::nullopt;

  std::int64_t final_key = last >= 0 ? first + last : size + last;
  if (shape == layout::counted) {
    const std::optional<std::int64_t> count = proto::parse_integer(word(first++));
    if (!count || *count < 0 || *count > size) return std::nullopt;
    if (*count == 0) return key_range{};
    final_key = first + (*count - 1) * step;
  } else if (limit > 1) {
    final_key = first + (size - first) / limit + last;
  }
  if (final_key < first || final_key >= size) return std::nullopt;
  return key_range{.first = static_cast<std::size_t>(first),
                   .end = static_cast<std::size_t>(final_key) + 1,
                   .step = static_cast<std::size_t>(step)};
}

}  // namespace strandkv::store
