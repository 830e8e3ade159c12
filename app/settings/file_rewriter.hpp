#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "app/settings/formats.hpp"

namespace strandkv::app {

/// CONFIG REWRITE: writes the settings that the file does not already give, and leaves the rest of it as it is.
class file_rewriter {
 public:
  /// `given` has just been applied to `registry`.
  file_rewriter(std::filesystem::path file, const store::setting_registry& registry, const std::vector<setting>& given);

  /// Replaces the file atomically, or leaves it alone.
  store::refusal rewrite();

 private:
  struct state {
    std::string text;
    bool was_given;

    bool operator==(const state&) const = default;
  };

  std::vector<setting_change> find_changes();

  std::filesystem::path file_;
  const store::setting_registry& registry_;
  std::map<std::string_view, state> at_start_;
  /// A name stays here, as its setting may go back to a value that the file no longer has.
  std::set<std::string_view> to_write_;
};

}  // namespace strandkv::app
