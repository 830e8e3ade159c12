#pragma once

#include <string_view>
#include <vector>

#include "store/dispatch/call.hpp"
#include "store/settings/setting.hpp"

namespace strandkv::store {

/// A call's words as others may see them, with "(redacted)" for each that may be a password.
std::vector<std::string_view> redacted_words(const call& shown, const setting_registry& settings);

}  // namespace strandkv::store
