#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "proto/always_inline.hpp"
#include "proto/shared_bytes.hpp"
#include "store/keyspace/spare_blocks.hpp"
#include "store/support/clock.hpp"
#include "store/support/unaligned.hpp"
#include "store/types/collection.hpp"

namespace strandkv::store {

/// A value outside the keyspace, on its way from one key to another or from a file.
using owned_value = std::variant<std::string, proto::shared_bytes_ptr, std::unique_ptr<collection>>;

/// A key, its deadline and its value in one allocation:
///
///     4 bytes of header | key length, if long | key | deadline, if any | value
///
/// The value is a short string itself, a longer string after its 16-bit length, or a pointer to a big string or a
/// collection. A 12-byte key with a 32-byte string takes 48 bytes.
class record {
 public:
  /// Strings up to this length lie in the record. Longer ones are shared with replies instead of being copied.
  static constexpr std::size_t longest_inline_text = 4000;

  /// The string's bytes are left for the caller to write.
  static record* with_text(std::string_view key, unix_ms deadline, std::size_t text_size,
                           spare_blocks* spare = nullptr);
  static record* with_value(std::string_view key, unix_ms deadline, owned_value value);
  static void destroy(record* self);
  static void recycle(record* self, spare_blocks& spare);

  record(const record&) = delete;
  record& operator=(const record&) = delete;

  STRANDKV_ALWAYS_INLINE std::string_view key() const {
    if (key_size_ != long_key) return {body(), key_size_};
    return {body() + sizeof(std::uint32_t), load_unaligned<std::uint32_t>(body())};
  }

  bool has_deadline() const { return has_deadline_; }
  unix_ms deadline() const { return has_deadline() ? load_unaligned<unix_ms>(key_end()) : never; }
  /// Only for a record that was made with one.
  void move_deadline(unix_ms deadline) { store_unaligned(writable(key_end()), deadline); }
  /// When the key, or a field of it, is next due to expire.
  unix_ms due_at() const { return std::min(deadline(), field_deadline()); }
  unix_ms field_deadline() const { return type() == value_type::hash ? items().earliest_deadline() : never; }

  value_type type() const { return static_cast<value_type>(form_ > shared_text ? form_ - shared_text : 0); }

  /// For a string.
  STRANDKV_ALWAYS_INLINE std::string_view text() const {
    if (form_ < counted_text) return {payload(), form_};
    if (form_ == counted_text) return {payload() + sizeof(std::uint16_t), load_unaligned<std::uint16_t>(payload())};
    return shared()->view();
  }
  /// For a string that nobody shares.
  STRANDKV_ALWAYS_INLINE std::span<char> writable_text() { return {writable(text().data()), text().size()}; }
  /// Null unless the value is a big string.
  proto::shared_bytes* shared() const {
    return form_ == shared_text ? load_unaligned<proto::shared_bytes*>(payload()) : nullptr;
  }
  /// For anything but a string.
  collection& items() const { return *load_unaligned<collection*>(payload()); }

  owned_value copy_value() const;
  /// Leaves the record fit only to be destroyed.
  owned_value release_value();

  /// The record and all that it owns.
  std::size_t heap_bytes() const;

  /// Read and written by `access_clock`.
  std::uint16_t access_stamp() const { return access_stamp_; }
  void set_access_stamp(std::uint16_t stamp) { access_stamp_ = stamp; }
  /// See `key_table`.
  bool snapshot_mark() const { return snapshot_mark_; }
  void set_snapshot_mark(bool mark) { snapshot_mark_ = mark; }

 private:
  static constexpr std::uint8_t long_key = 127;
  /// A form below this is the length of a short string.
  static constexpr std::uint8_t counted_text = 121;
  /// A form above this is this plus the collection's type.
  static constexpr std::uint8_t shared_text = 122;

  record() = default;
  ~record() = default;
  static record* allocate(std::string_view key, unix_ms deadline, std::size_t form, std::size_t payload_size,
                          spare_blocks* spare);
  template <class Pointee>
  static record* pointing_to(std::string_view key, unix_ms deadline, std::size_t form, Pointee* value);

  const char* body() const { return reinterpret_cast<const char*>(this) + sizeof(record); }
  STRANDKV_ALWAYS_INLINE const char* key_end() const { return key().data() + key().size(); }
  STRANDKV_ALWAYS_INLINE const char* payload() const { return key_end() + (has_deadline() ? sizeof(unix_ms) : 0); }
  char* writable(const char* own_bytes) { return const_cast<char*>(own_bytes); }

  std::uint8_t key_size_ : 7 = 0;
  bool has_deadline_ : 1 = false;
  std::uint8_t form_ : 7 = 0;
  bool snapshot_mark_ : 1 = false;
  std::uint16_t access_stamp_ = 0;
};

static_assert(sizeof(record) == 4);

}  // namespace strandkv::store
