#pragma once

// How commands reach a hash without ever seeing a field that has expired.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <boost/container/small_vector.hpp>

#include "store/dispatch/handler.hpp"
#include "store/types/hash/field_hash.hpp"

namespace strandkv::store {

/// A list of field names that seldom allocates.
class field_names {
 public:
  field_names() = default;
  /// The names among alternating names and values.
  static field_names of_pairs(arguments pairs) {
    field_names names;
    for (std::size_t index = 0; index < pairs.size(); index += 2) names.add(pairs[index]);
    return names;
  }

  void add(std::string_view name) { names_.push_back(name); }
  bool empty() const { return names_.empty(); }
  arguments all() const { return {names_.data(), names_.size()}; }

 private:
  boost::container::small_vector<std::string_view, 16> names_;
};

/// A key read as a hash, without the expired fields that may still be in it. A missing key has no fields.
class live_hash {
 public:
  /// These remove expired fields on the way: those among `names`, or all of them. They only hide them while removals
  /// are held, or while a snapshot needs the hash as it is.
  static live_hash read(command_context& context, std::string_view key, arguments names);
  static live_hash read_whole(command_context& context, std::string_view key);

  bool wrong_type() const { return wrong_type_; }

  std::optional<hash_field> find(std::string_view name) const {
    std::optional<hash_field> field = fields_ != nullptr ? fields_->find(name) : std::nullopt;
    if (field && keys_->has_passed(field->deadline)) field.reset();
    return field;
  }
  /// Walks the hash if it has expired fields.
  std::size_t size() const;
  template <class Visit>
  void for_each(const Visit& visit) const {
    if (fields_ == nullptr) return;
    fields_->for_each([&](const hash_field& field) {
      if (!keys_->has_passed(field.deadline)) visit(field);
    });
  }

  // As a `valued_sample_source`.
  using element = hash_field;
  hash_field draw(random_source& random) const;
  static std::string_view name_of(const hash_field& field) { return field.name; }
  static std::size_t value_size(const hash_field& field) { return field.value.size(); }
  static void write_value(reply_writer& reply, const hash_field& field) { reply.bulk(field.value); }

 private:
  live_hash(command_context& context, std::string_view key, lookup purpose);

  bool may_hide_fields() const { return fields_ != nullptr && keys_->has_passed(fields_->earliest_deadline()); }
  bool may_remove_fields() const { return may_hide_fields() && keys_->state().removal_holds == 0; }

  const keyspace* keys_;
  const field_hash* fields_ = nullptr;
  bool wrong_type_ = false;
};

/// What a write does first: it removes those of `names` that have expired, which logs their removal ahead of the
/// command. Returns the hash, or null if the key holds none or lost its last field.
field_hash* prepare_fields(const command_context& context, key_editor& key, arguments names);

inline std::optional<hash_field> find_field(const field_hash* fields, std::string_view name) {
  return fields != nullptr ? fields->find(name) : std::nullopt;
}

inline void reply_with_value(reply_writer& reply, const std::optional<hash_field>& field) {
  field ? reply.bulk(field->value) : reply.null();
}

}  // namespace strandkv::store
