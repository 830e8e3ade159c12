#pragma once

#include <cstddef>
#include <string_view>

#include "store/support/clock.hpp"
#include "store/types/packed/counted_text.hpp"

namespace strandkv::store {

struct hash_field {
  std::string_view name;
  std::string_view value;
  unix_ms deadline = never;
};

/// The bytes of a field: its name and its value as `counted_text`, and then its deadline if the value is marked.
class field_entry {
 public:
  field_entry() = delete;

  static std::size_t size_for(const hash_field& field) {
    return counted_text::size_for(field.name) + counted_text::size_for(field.value) +
           (field.deadline != never ? sizeof(unix_ms) : 0);
  }
  static void write(char* out, const hash_field& field) {
    out = counted_text::write(out, field.name);
    out = counted_text::write(out, field.value, field.deadline != never);
    if (field.deadline != never) store_unaligned(out, field.deadline);
  }
  static void destroy(field_entry* self) { ::operator delete(self); }

  std::string_view key() const { return counted_text::read(start()); }
  unix_ms due_at() const { return has_deadline() ? load_unaligned<unix_ms>(value_end()) : never; }
  hash_field field() const { return {.name = key(), .value = counted_text::read(value_start()), .deadline = due_at()}; }
  std::size_t size() const {
    return static_cast<std::size_t>(value_end() - start()) + (has_deadline() ? sizeof(unix_ms) : 0);
  }

 private:
  const char* start() const { return reinterpret_cast<const char*>(this); }
  const char* value_start() const { return counted_text::end_of(start()); }
  const char* value_end() const { return counted_text::end_of(value_start()); }
  bool has_deadline() const { return counted_text::is_marked(value_start()); }
};

}  // namespace strandkv::store
