#pragma once

#include <string_view>

#include "store/core.hpp"

namespace strandkv::store {

class access_control {
 public:
  explicit access_control(core& /*parts*/) {}
  refusal authenticate(session& /*client*/, std::string_view user, std::string_view /*password*/) {
    if (user == "default") return std::nullopt;
    return "WRONGPASS invalid username-password pair or user is disabled.";
  }
  bool has_user(std::string_view name) const { return name == "default"; }
};

inline std::string_view user_name_of(const session& /*client*/) { return "default"; }

}  // namespace strandkv::store
