#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "proto/numbers.hpp"
#include "store/persistence/rdb/reader.hpp"

namespace strandkv::store::rdb {

/// The forms in which Redis has kept small collections. RDB stores each as one string.
enum class packing : std::uint8_t { listpack, ziplist, intset, zipmap };

/// Reads the elements of such a string in order, checking all of its structure. Throws `format_error`.
class packed_reader {
 public:
  packed_reader(packing form, std::string_view bytes);

  bool at_end() const { return at_end_; }
  /// An integer comes as its digits, which last until the next call. Other views last as long as the bytes.
  std::string_view text();
  std::int64_t integer();

 private:
  /// Moves the next element into `text_` or `number_`.
  void advance();
  void read_listpack_entry();
  void read_ziplist_entry();
  void read_intset_entry();
  void read_zipmap_entry();
  void look_for_end();

  packing form_;
  std::string_view bytes_;
  reader in_;
  bool at_end_ = false;
  std::uint64_t read_ = 0;
  /// Nothing if the header's field was too small for it.
  std::optional<std::uint64_t> announced_;
  std::uint32_t integer_size_ = 0;

  std::string_view text_;
  std::optional<std::int64_t> number_;
  proto::number_text digits_{0};
};

}  // namespace strandkv::store::rdb
