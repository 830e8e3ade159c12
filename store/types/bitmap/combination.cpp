#include "store/types/bitmap/combination.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <string>

#include "store/support/unaligned.hpp"

namespace strandkv::store::bitmap {
namespace {

/// Sets the first `size` bytes of `target` to a bitwise `operation` of themselves and of the bytes of `operands`.
template <class Operation, class... Operands>
void apply_bitwise(char* target, std::size_t size, Operation operation, const Operands*... operands) {
  using word = std::uint64_t;
  // Reading a whole block before writing any of it lets the compiler use vector instructions.
  using block = std::array<word, 4>;
  std::size_t done = 0;
  const auto result_word = [&](std::size_t index) -> word {
    const std::size_t at = done + index * sizeof(word);
    return operation(load_unaligned<word>(target + at), load_unaligned<word>(operands + at)...);
  };
  for (; size - done >= sizeof(block); done += sizeof(block)) {
    store_unaligned(target + done, block{result_word(0), result_word(1), result_word(2), result_word(3)});
  }
  for (; done < size; ++done) {
    target[done] = static_cast<char>(operation(static_cast<word>(target[done]), static_cast<word>(operands[done])...));
  }
}

template <class Operation>
void apply_each(std::span<char> result, std::span<const std::string_view> sources, Operation operation) {
  for (const std::string_view source : sources) apply_bitwise(result.data(), source.size(), operation, source.data());
}

void subtract(std::span<char> result, std::span<const std::string_view> sources) {
  apply_each(result, sources, [](std::uint64_t kept, std::uint64_t removed) { return kept & ~removed; });
}

void intersect(std::span<char> result, std::span<const std::string_view> sources) {
  apply_each(result, sources, std::bit_and<>{});
  std::size_t shortest = result.size();
  for (const std::string_view source : sources) shortest = std::min(shortest, source.size());
  std::ranges::fill(result.subspan(shortest), '\0');
}

void keep_unrepeated(std::span<char> result, std::span<const std::string_view> sources) {
  std::string repeated;
  for (const std::string_view source : sources) {
    repeated.resize(std::max(repeated.size(), source.size()));
    apply_bitwise(
        repeated.data(), source.size(),
        [](std::uint64_t twice, std::uint64_t seen, std::uint64_t next) { return twice | (seen & next); },
        result.data(), source.data());
    apply_bitwise(result.data(), source.size(), std::bit_or<>{}, source.data());
  }
  subtract(result, std::array<std::string_view, 1>{repeated});
}

/// Returns the sources after the first.
std::span<const std::string_view> copy_first(std::span<char> result, std::span<const std::string_view> sources) {
  std::fill(std::ranges::copy(sources.front(), result.begin()).out, result.end(), '\0');
  return sources.subspan(1);
}

void unite(std::span<char> result, std::span<const std::string_view> sources) {
  apply_each(result, copy_first(result, sources), std::bit_or<>{});
}

}  // namespace

void combine(combination wanted, std::span<const std::string_view> sources, std::span<char> result) {
  switch (wanted) {
    case combination::all:
      return intersect(result, copy_first(result, sources));
    case combination::any:
      return unite(result, sources);
    case combination::odd_number:
      return apply_each(result, copy_first(result, sources), std::bit_xor<>{});
    case combination::exactly_one:
      return keep_unrepeated(result, copy_first(result, sources));
    case combination::none:
      copy_first(result, sources);
      return apply_bitwise(result.data(), result.size(), std::bit_not<>{});
    case combination::only_first:
      return subtract(result, copy_first(result, sources));
    case combination::only_others:
      unite(result, sources.subspan(1));
      return subtract(result, sources.first(1));
    case combination::first_and_other:
      unite(result, sources.subspan(1));
      return intersect(result, sources.first(1));
  }
}

}  // namespace strandkv::store::bitmap
