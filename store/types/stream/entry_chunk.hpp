#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "proto/byte_buffer.hpp"
#include "store/types/list/varint.hpp"
#include "store/types/stream/stream_id.hpp"

namespace strandkv::store {

/// Field, value, field, value... There is at least one pair.
using field_list = std::span<const std::string_view>;

/// A view of one entry, valid until its stream's entries change.
class stream_entry {
 public:
  stream_id id() const { return id_; }
  std::size_t field_count() const { return field_count_; }

  /// Calls `visit(field, value)` for each pair, in order.
  template <class Visit>
  void for_each_field(const Visit& visit) const {
    const char* names = names_;
    const char* values = values_;
    for (std::size_t left = field_count_; left > 0; --left) {
      const std::string_view name = read_text(names != nullptr ? names : values);
      visit(name, read_text(values));
    }
  }

 private:
  friend class entry_chunk;

  static std::string_view read_text(const char*& in) {
    const std::size_t size = read_varint(in);
    in += size;
    return {in - size, size};
  }

  stream_id id_;
  std::size_t field_count_ = 0;
  /// Null if the names are between the values.
  const char* names_ = nullptr;
  const char* values_ = nullptr;
};

/// Neighbouring entries in one allocation. It starts with the field names of its first entry, which entries with the
/// same names do not repeat. All numbers are varints, and a text is its length and its bytes:
///
///     chunk: count of names | names | entries
///     entry: size | ms after the first entry's | sequence | count of own names, or 0 | texts | size reversed
///
/// An entry is known by its offset in the chunk.
class entry_chunk {
 public:
  /// Makes a chunk of one entry, with room for `expected_bytes` in all.
  entry_chunk(stream_id id, field_list fields, std::size_t expected_bytes);
  entry_chunk(const entry_chunk& other);
  entry_chunk& operator=(const entry_chunk&) = delete;
  ~entry_chunk() = default;

  std::size_t count() const { return count_; }
  /// These two include the entries that were erased.
  std::size_t appended() const { return appended_; }
  stream_id last_appended() const { return last_appended_; }
  std::size_t heap_bytes() const { return bytes_.capacity(); }

  std::size_t begin() const { return begin_; }
  std::size_t end() const { return bytes_.size(); }
  std::size_t after(std::size_t offset) const {
    const char* in = bytes_.data() + offset;
    return offset + framed_size(read_varint(in));
  }
  std::size_t before(std::size_t offset) const {
    const char* in = bytes_.data() + offset - 1;
    return offset - framed_size(read_varint<-1>(in));
  }
  stream_id id_at(std::size_t offset) const {
    const char* in = bytes_.data() + offset;
    return read_id(in);
  }
  stream_entry entry_at(std::size_t offset) const;
  std::size_t lower_bound(stream_id id) const;

  void append(stream_id id, field_list fields);
  /// Returns the offset of the entry that followed.
  std::size_t erase(std::size_t offset);
  void release_spare_room();

 private:
  static std::size_t framed_size(std::size_t body) { return body + 2 * varint_size(body); }
  stream_id read_id(const char*& in) const {
    read_varint(in);
    return {.ms = base_ms_ + read_varint(in), .sequence = read_varint(in)};
  }
  bool has_names_of(field_list fields) const;

  proto::byte_buffer bytes_;
  std::uint64_t base_ms_;
  stream_id last_appended_;
  std::size_t names_end_ = 0;
  std::size_t begin_ = 0;
  std::size_t count_ = 0;
  std::size_t appended_ = 0;
};

}  // namespace strandkv::store
