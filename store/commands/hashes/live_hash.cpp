#include "store/commands/hashes/live_hash.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace strandkv::store {
namespace {

bool is_overdue(const keyspace& keys, const field_hash& fields, std::string_view name) {
  const std::optional<hash_field> field = fields.find(name);
  return field && keys.has_passed(field->deadline);
}

void remove_named_if_overdue(const keyspace& keys, key_editor& key, arguments names) {
  field_hash& fields = *key.find<field_hash>();
  field_names expired;
  for (const std::string_view name : names) {
    if (is_overdue(keys, fields, name) && fields.erase(name)) expired.add(name);
  }
  key.fields_expired(expired.all());
  if (fields.size() > 0) return;
  // The key must go before the command adds to it, as it will in a replay, and take its own deadline along.
  key.erase();
  key.announce(event_class::generic, "del");
}

void remove_all_overdue(const keyspace& keys, key_editor& key) {
  field_hash& fields = *key.find<field_hash>();
  while (keys.has_passed(fields.earliest_deadline())) {
    const std::vector<std::string> expired = fields.remove_expired(keys.now());
    key.fields_expired(std::vector<std::string_view>(expired.begin(), expired.end()));
  }
}

}  // namespace

live_hash::live_hash(command_context& context, std::string_view key, lookup purpose) : keys_{&context.keys()} {
  const auto found = context.db().read<field_hash>(key, purpose);
  fields_ = found.get();
  wrong_type_ = found.wrong_type();
}

live_hash live_hash::read(command_context& context, std::string_view key, arguments names) {
  const live_hash found{context, key, lookup::read};
  const auto has_expired = [&](std::string_view name) { return is_overdue(context.keys(), *found.fields_, name); };
  if (!found.may_remove_fields() || std::ranges::none_of(names, has_expired)) return found;
  if (key_editor editor = context.db().edit(key); !editor.awaits_snapshot()) {
    remove_named_if_overdue(context.keys(), editor, names);
  }
  return {context, key, lookup::peek};
}

live_hash live_hash::read_whole(command_context& context, std::string_view key) {
  const live_hash found{context, key, lookup::read};
  if (!found.may_remove_fields()) return found;
  if (key_editor editor = context.db().edit(key); !editor.awaits_snapshot()) {
    remove_all_overdue(context.keys(), editor);
  }
  return {context, key, lookup::peek};
}

std::size_t live_hash::size() const {
  if (!may_hide_fields()) return fields_ != nullptr ? fields_->size() : 0;
  std::size_t count = 0;
  for_each([&](const hash_field&) { ++count; });
  return count;
}

hash_field live_hash::draw(random_source& random) const {
  hash_field field = fields_->random_field(random);
  while (keys_->has_passed(field.deadline)) field = fields_->random_field(random);
  return field;
}

field_hash* prepare_fields(const command_context& context, key_editor& key, arguments names) {
  field_hash* const fields = key.find<field_hash>();
  if (fields == nullptr || !context.keys().has_passed(fields->earliest_deadline())) return fields;
  remove_named_if_overdue(context.keys(), key, names);
  return key.find<field_hash>();
}

}  // namespace strandkv::store
