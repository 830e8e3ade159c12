#include "store/types/set/member_set.hpp"

#include <optional>
#include <utility>

namespace strandkv::store {

std::string_view member_set::encoding() const {
  if (holds_integers()) return "intset";
  return is_packed() ? "listpack" : "hashtable";
}

bool member_set::contains(std::string_view member) const {
  if (!holds_integers()) return members_.locate(member).entry != nullptr;
  const std::optional<std::int64_t> number = proto::parse_integer(member);
  return number && sorted_integers::contains(members_.block(), *number);
}

bool member_set::add(std::string_view member) {
  if (holds_integers() || (is_packed() && size() == 0)) {
    if (const std::optional<std::int64_t> number = proto::parse_integer(member)) {
      const bool is_new = sorted_integers::insert(members_.block(), *number);
      reserve(size());
      return is_new;
    }
    spell_out_integers();
  }
  return add_text(member);
}

bool member_set::erase(std::string_view member) {
  if (!holds_integers()) return members_.erase(member);
  const std::optional<std::int64_t> number = proto::parse_integer(member);
  return number && sorted_integers::erase(members_.block(), *number);
}

void member_set::reserve(std::size_t count) {
  if (count <= most_packed_integers) return;
  if (holds_integers()) spell_out_integers();
  members_.unpack(count);
}

set_member member_set::random_member(random_source& random) const {
  return holds_integers() ? integer_at(random.below(size())) : set_member{members_.random_entry(random).key()};
}

void member_set::spell_out_integers() {
  const packed_block numbers = std::exchange(members_.block(), {});
  if (numbers.count() > most_packed_members) members_.unpack(numbers.count());
  for (std::size_t index = 0; index < numbers.count(); ++index) {
    add_text(proto::number_text{sorted_integers::at(numbers, index)});
  }
}

bool member_set::add_text(std::string_view member) {
  if (member.size() > longest_packed_member) members_.unpack(size() + 1);
  const auto place = members_.locate(member);
  if (place.entry != nullptr) return false;
  members_.put(place, counted_text::size_for(member), [&](char* out) { counted_text::write(out, member); });
  if (size() > most_packed_members) members_.unpack(size());
  return true;
}

}  // namespace strandkv::store
