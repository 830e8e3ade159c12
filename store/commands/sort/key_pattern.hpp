#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "store/keyspace/keyspace.hpp"

namespace strandkv::store {

/// What follows BY or GET: a key's name in which the first `*` stands for an element, and perhaps `->field`.
/// The pattern `#` means the element itself.
struct key_pattern {
  explicit key_pattern(std::string_view text);

  bool is_element = false;
  bool has_star = false;
  std::string_view before_star;
  std::string_view after_star;
  /// Empty if the key is to hold a string.
  std::string_view field;
};

/// Finds what patterns refer to. The views that it returns last until their key is edited.
class pattern_reader {
 public:
  pattern_reader(const keyspace& keys, database& db) : keys_{keys}, db_{db} {}

  /// Nothing if the key or field is missing, or the key holds another type.
  std::optional<std::string_view> read(const key_pattern& pattern, std::string_view element);
  /// Such a field reads as missing now, but would not when the log is replayed.
  bool met_overdue_field() const { return met_overdue_field_; }

 private:
  std::optional<std::string_view> read_field(std::string_view field);

  const keyspace& keys_;
  database& db_;
  std::string name_;
  bool met_overdue_field_ = false;
};

}  // namespace strandkv::store
