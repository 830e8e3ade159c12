#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/access/permission_set.hpp"
#include "store/dispatch/session.hpp"

namespace strandkv::store {

/// What the meaning of a rule depends on.
struct rule_context {
  const command_table& commands;
  /// `acl-pubsub-default`.
  bool all_channels;
};

struct rule_error {
  /// Empty if no single rule is at fault.
  std::string rule;
  std::string why;
};

struct user_account {
  user_account(std::string_view user_name, const rule_context& context)
      : name{user_name}, permissions{permission_set{context.all_channels}} {}

  /// The words of a selector may come apart. After an error, some rules may have been applied.
  std::optional<rule_error> apply(arguments rules, const rule_context& context);

  /// Takes a time that tells nothing of the passwords.
  bool accepts(std::string_view password) const;
  /// A call is allowed if any one permission set allows all of it.
  std::optional<denial> check(const command& target, arguments words) const;
  bool is_open() const { return enabled && no_password; }

  std::vector<std::string_view> flags() const;
  /// A line of ACL LIST, without the word "user".
  std::string describe() const;

  std::string name;
  bool enabled = false;
  bool no_password = false;
  /// Kept for Redis's sake only: payloads are always checked.
  bool sanitizes = true;
  /// SHA-256, in hexadecimal.
  std::vector<std::string> password_hashes;
  /// The user's own, and then its selectors.
  std::vector<permission_set> permissions;

 private:
  refusal apply_one(std::string_view rule, const rule_context& context);
  refusal change_password(std::string_view rule);
};

inline std::string_view user_name_of(const session& client) {
  return client.user == nullptr ? "(superuser)" : std::string_view{client.user->name};
}

/// For a command that reads keys whose names depend on the data.
bool may_read_any_key(const session& client, const command& target, arguments words);

}  // namespace strandkv::store
