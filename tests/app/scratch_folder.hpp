#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

#include "app/settings/paths.hpp"

namespace strandkv::test {

/// A real, empty folder that goes away with the test.
class scratch_folder {
 public:
  scratch_folder() { std::filesystem::create_directory(path_); }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view contents) const {
    const std::filesystem::path file = path_ / app::from_utf8(name);
    std::filesystem::create_directories(file.parent_path());
    std::ofstream{file, std::ios::binary} << contents;
    return app::to_utf8(file);
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("strandkv-test-" + std::to_string(std::random_device{}()));
};

}  // namespace strandkv::test
