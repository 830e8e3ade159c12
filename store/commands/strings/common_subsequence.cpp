#include "store/commands/strings/common_subsequence.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace strandkv::store {
namespace {

/// The classic table of the lengths for all pairs of prefixes, in the bit-parallel form of Crochemore and others: as a
/// length exceeds its left neighbour by at most one, a row is a bit for each column, set where the two are equal.
class prefix_table {
 public:
  prefix_table(std::string_view rows, std::string_view columns)
      : width_{(columns.size() + word_bits - 1) / word_bits}, bits_((rows.size() + 1) * width_, ~std::uint64_t{0}) {
    const column_masks masks = find_letters(rows, columns);
    for (std::size_t row = 0; row < rows.size(); ++row) fill_row(row + 1, masks[static_cast<unsigned char>(rows[row])]);
  }

  /// Both count from one.
  bool equals_left_neighbour(std::size_t row, std::size_t column) const {
    return ((bits_[row * width_ + (column - 1) / word_bits] >> ((column - 1) % word_bits)) & 1U) != 0;
  }

 private:
  static constexpr std::size_t word_bits = 64;
  using column_masks = std::array<std::vector<std::uint64_t>, 256>;

  /// For each letter of `rows`, the columns that have it.
  column_masks find_letters(std::string_view rows, std::string_view columns) const {
    column_masks masks;
    for (const char letter : rows) masks[static_cast<unsigned char>(letter)].resize(width_);
    for (std::size_t column = 0; column < columns.size(); ++column) {
      std::vector<std::uint64_t>& mask = masks[static_cast<unsigned char>(columns[column])];
      if (!mask.empty()) mask[column / word_bits] |= std::uint64_t{1} << (column % word_bits);
    }
    return masks;
  }

  void fill_row(std::size_t row, std::span<const std::uint64_t> matches) {
    std::uint64_t carry = 0;
    for (std::size_t word = 0; word < width_; ++word) {
      const std::uint64_t above = bits_[(row - 1) * width_ + word];
      const std::uint64_t partial_sum = above + (above & matches[word]);
      const std::uint64_t sum = partial_sum + carry;
      carry = partial_sum < above || sum < partial_sum ? 1 : 0;
      bits_[row * width_ + word] = sum | (above & ~matches[word]);
    }
  }

  std::size_t width_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace

std::vector<common_run> longest_common_subsequence(std::string_view first, std::string_view second) {
  const prefix_table table{first, second};
  std::vector<common_run> runs;
  std::size_t row = first.size();
  std::size_t column = second.size();
  while (row > 0 && column > 0) {
    std::size_t length = 0;
    while (length < row && length < column && first[row - length - 1] == second[column - length - 1]) ++length;
    if (length > 0) {
      row -= length;
      column -= length;
      runs.push_back({.in_first = row, .in_second = column, .length = length});
    } else if (table.equals_left_neighbour(row, column)) {
      --column;
    } else {
      --row;
    }
  }
  return runs;
}

}  // namespace strandkv::store
