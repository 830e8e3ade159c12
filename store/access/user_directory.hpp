#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "store/access/user_account.hpp"

namespace strandkv::store {

/// The users by name. Sessions point to them, so an account stays at its address.
class user_directory {
 public:
  using account_map = std::map<std::string, user_account, std::less<>>;

  const user_account* find(std::string_view name) const {
    const auto found = accounts_.find(name);
    return found == accounts_.end() ? nullptr : &found->second;
  }
  const account_map& accounts() const { return accounts_; }
  const user_account& default_user() const { return *find("default"); }

  /// Creates the user if need be. After an error, nothing has changed.
  std::optional<rule_error> change(std::string_view name, arguments rules, const rule_context& context);
  /// Adds a user from a line of a file, `name rule...`. Its messages show no password.
  refusal declare(arguments words, const rule_context& context);
  /// Adds the default user, with all permissions and no password, unless it was declared.
  void ensure_default(const rule_context& context);
  bool erase(const std::string& name) { return accounts_.erase(name) > 0; }

  /// A line for each user, starting with `prefix`.
  std::string describe(std::string_view prefix) const;

 private:
  account_map accounts_;
};

bool is_valid_user_name(std::string_view name);

/// Reads an ACL file's text into an empty directory.
refusal read_acl_file(std::string_view text, std::string_view path, const rule_context& context, user_directory& users);

}  // namespace strandkv::store
