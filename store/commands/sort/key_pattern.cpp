#include "store/commands/sort/key_pattern.hpp"

#include "store/types/hash/field_hash.hpp"

namespace strandkv::store {

key_pattern::key_pattern(std::string_view text) : is_element{text == "#"} {
  const std::size_t star = text.find('*');
  if (star == std::string_view::npos) return;
  has_star = true;
  before_star = text.substr(0, star);
  after_star = text.substr(star + 1);

  const std::size_t arrow = after_star.find("->");
  if (arrow == std::string_view::npos || arrow + 2 == after_star.size()) return;
  field = after_star.substr(arrow + 2);
  after_star = after_star.substr(0, arrow);
}

std::optional<std::string_view> pattern_reader::read(const key_pattern& pattern, std::string_view element) {
  if (pattern.is_element) return element;
  if (!pattern.has_star) return std::nullopt;
  name_.assign(pattern.before_star).append(element).append(pattern.after_star);
  if (!pattern.field.empty()) return read_field(pattern.field);
  const record* const key = db_.find(name_);
  if (key == nullptr || key->type() != value_type::string) return std::nullopt;
  return key->text();
}

std::optional<std::string_view> pattern_reader::read_field(std::string_view field) {
  const auto hash = db_.read<field_hash>(name_);
  const std::optional<hash_field> found = hash ? hash->find(field) : std::nullopt;
  if (!found) return std::nullopt;
  if (!keys_.has_passed(found->deadline)) return found->value;
  met_overdue_field_ = true;
  return std::nullopt;
}

}  // namespace strandkv::store
