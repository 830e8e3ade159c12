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
  std::optional<std::int64_t> number = proto::parse_integer(member);
  return number && sorted_integers::contains(members_.block(), *number);
}

void member_set::filter(std::vector<std::string_view>& candidates, bool keeps_members) const {
  std::size_t kept = 0;
  const auto judge = [&](std::string_view candidate, bool is_member) {
    candidates[kept] = candidate;
    kept += is_member == keeps_members ? 1 : 0;
  };
  if (holds_integers()) {
    for (const std::string_view candidate : candidates) judge(candidate, contains(candidate));
  } else {
    members_.locate_each(candidates,
                         [&](std::string_view candidate, auto where) { judge(candidate, where.entry != nullptr); });
  }
  candidates.resize(kept);
}

bool member_set::add(std::string_view member) {
  if (holds_integers() || (is_packed() && size() == 0)) {
    if (std::optional<std::int64_t> number = proto::parse_integer(member)) {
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
  std::optional<std::int64_t> number = proto::parse_integer(member);
  return number && sorted_integers::erase(members_.block(), *number);
}

void member_set::add_all(std::span<const std::string_view> members) {
  for (; is_packed() && !members.empty(); members = members.subspan(1)) add(members.front());
  members_.locate_each(members, [this](std::string_view member, auto where) { add_at(where, member); });
}

void member_set::erase_all(std::span<const std::string_view> members) {
  for (; is_packed() && !members.empty(); members = members.subspan(1)) erase(members.front());
  members_.locate_each(members, [this](std::string_view /*member*/, auto where) { members_.erase(where); });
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
  return add_at(members_.locate(member), member);
}

bool member_set::add_at(entry_store<entry>::place where, std::string_view member) {
  if (where.entry != nullptr) return false;
  members_.put(where, counted_text::size_for(member), [&](char* out) { counted_text::write(out, member); });
  if (size() > most_packed_members) members_.unpack(size());
  return true;
}

}  // namespace strandkv::store
