#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <strandkv/options.hpp>

namespace strandkv::app {

/// Settings that cannot even be read. `what` says where and why.
class settings_error : public std::runtime_error {
 public:
  settings_error(const std::string& origin, const std::string& why) : std::runtime_error{origin + ": " + why} {}
};

/// `words` are a name and its value.
setting make_setting(std::span<const std::string_view> words, std::string origin);

// Each throws `settings_error`, and leaves `include` to the caller. `source` names the file in origins.

std::vector<setting> parse_conf(std::string_view text, std::string_view source);

/// One object of settings. A value is a string, a number, a boolean, or an array of these for a list.
std::vector<setting> parse_json(std::string_view text, std::string_view source);

}  // namespace strandkv::app
