#pragma once

#include <optional>
#include <string_view>

namespace strandkv::store::hyperloglog {

/// Checks both encodings and the estimator, for PFSELFTEST. Returns what failed, if anything did.
std::optional<std::string_view> self_test();

}  // namespace strandkv::store::hyperloglog
