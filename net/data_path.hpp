#pragma once

#include <filesystem>
#include <string>

#include "store/settings/setting.hpp"

namespace strandkv::net {

/// A relative path in a setting starts at `dir`, as it does in Redis, which makes that its working folder.
inline std::string from_data_folder(const store::setting_registry& settings, const std::string& path) {
  const store::setting& folder = *settings.find("dir");
  return std::filesystem::path{path}.is_absolute() || !folder.was_given() ? path : folder.text() + '/' + path;
}

}  // namespace strandkv::net
