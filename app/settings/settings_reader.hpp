#pragma once

#include <filesystem>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <strandkv/options.hpp>

namespace strandkv::app {

/// Collects settings from files of either format and from flags, and follows `include`. Throws `settings_error`.
class settings_reader {
 public:
  /// `arguments` are `[FILE] [--name value...]... [-]`, where `-` stands for a file on `input`.
  /// Fills in `settings` and `settings_file`.
  static options read_command_line(std::span<const std::string_view> arguments, std::istream& input);

 private:
  void read_flags(std::span<const std::string_view> arguments);
  /// `origin` is where the file was named.
  void read_file(const std::filesystem::path& path, const std::string& origin);
  void read_stream(std::istream& input, const std::string& source);
  void add(const setting& given);
  void include(const setting& directive);

  options chosen_;
  /// The file that is being read, after those that include it.
  std::vector<std::filesystem::path> open_files_;
};

}  // namespace strandkv::app
