#include "store/types/hash/field_hash.hpp"

#include <algorithm>

namespace strandkv::store {

std::string_view field_hash::encoding() const {
  if (!fields_.is_packed()) return "hashtable";
  return earliest_deadline() == never ? "listpack" : "listpackex";
}

std::optional<hash_field> field_hash::find(std::string_view name) const {
  const field_entry* const entry = fields_.locate(name).entry;
  if (entry == nullptr) return std::nullopt;
  return entry->field();
}

bool field_hash::set(std::string_view name, std::string_view value, unix_ms deadline) {
  if (std::max(name.size(), value.size()) > longest_packed_text) fields_.unpack(size() + 1);
  const hash_field field{.name = name, .value = value, .deadline = deadline};
  const auto place = fields_.locate(name);
  fields_.put(place, field_entry::size_for(field), [&](char* out) { field_entry::write(out, field); });
  reserve(size());
  return place.entry == nullptr;
}

void field_hash::set_deadline(std::string_view name, unix_ms deadline) {
  const auto place = fields_.locate(name);
  if (place.entry->due_at() == never || deadline == never) {
    set(name, std::string{place.entry->field().value}, deadline);
    return;
  }
  const std::size_t size = place.entry->size();
  fields_.put(place, size, [&](char* out) { store_unaligned(out + size - sizeof(deadline), deadline); });
}

void field_hash::reserve(std::size_t count) {
  if (count > most_packed_fields) fields_.unpack(count);
}

}  // namespace strandkv::store
