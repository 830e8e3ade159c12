#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "store/support/bit_flags.hpp"

namespace strandkv::store {

/// How a command uses a key, in the terms of COMMAND INFO and ACL.
enum class key_use : std::uint16_t {
  none = 0,
  // One of these four: what happens to the stored value.
  ro = 1U << 0U,
  rw = 1U << 1U,
  ow = 1U << 2U,
  rm = 1U << 3U,
  // Any of these: what the user can learn or do.
  access = 1U << 4U,
  update = 1U << 5U,
  insert = 1U << 6U,
  remove = 1U << 7U,
  // A shard channel, which is declared like a key.
  not_key = 1U << 8U,
  incomplete = 1U << 9U,
  variable_flags = 1U << 10U,

  read = ro | access,
  modify = rw | access | update,
  extract = rw | access | remove,
  overwrite = ow | update,
};
template <>
inline constexpr bool is_bit_flags<key_use> = true;

/// The indices `first`, `first + step`... below `end`.
struct key_range {
  std::size_t first = 0;
  std::size_t end = 0;
  std::size_t step = 1;
};

/// Where some of a command's keys are among its words. The name is word 0.
struct key_spec {
  enum class layout : std::uint8_t { none, range, counted, unknown };

  layout shape = layout::none;
  key_use use = key_use::none;
  /// Where the keys, or their count, are. With a keyword: where the search for it starts, backwards if negative.
  int index = 0;
  std::string_view keyword{};
  /// The last key, counted from the first, or from the end if negative.
  int last = 0;
  int step = 1;
  /// Above 1, only that fraction of the remaining words are keys.
  int limit = 0;

  /// Nothing if the words do not fit the spec. An absent keyword means no keys.
  std::optional<key_range> locate(std::span<const std::string_view> words) const {
    const auto first = static_cast<std::size_t>(index);
    if (shape == layout::range && last == 0 && keyword.empty() && first < words.size()) {
      return key_range{.first = first, .end = first + 1};
    }
    return shape == layout::none ? key_range{} : locate_several(words);
  }

 private:
  std::optional<key_range> locate_several(std::span<const std::string_view> words) const;
};

constexpr key_spec key_at(int index, key_use use) {
  return {.shape = key_spec::layout::range, .use = use, .index = index};
}

/// From `index` to `last`, where -1 is the last word.
constexpr key_spec keys_from(int index, key_use use, int last = -1, int step = 1) {
  return {.shape = key_spec::layout::range, .use = use, .index = index, .last = last, .step = step};
}

/// The word at `index` is the number of keys, which follow it.
constexpr key_spec keys_counted_at(int index, key_use use, int step = 1) {
  return {.shape = key_spec::layout::counted, .use = use, .index = index, .step = step};
}

constexpr key_spec keys_after(std::string_view keyword, int search_from, key_use use, int last = 0, int limit = 0) {
  return {.shape = key_spec::layout::range,
          .use = use,
          .index = search_from,
          .keyword = keyword,
          .last = last,
          .limit = limit};
}

/// Keys that only the command's `find_keys` can locate, or that depend on the data.
constexpr key_spec keys_unknown(key_use use) { return {.shape = key_spec::layout::unknown, .use = use}; }

}  // namespace strandkv::store
