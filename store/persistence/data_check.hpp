#pragma once

#include <memory>
#include <string>
#include <vector>

namespace strandkv::store {

class file_system;

struct check_report {
  /// For the operator: what each file holds, what is wrong with it and what was done.
  std::vector<std::string> lines{};
  /// Nothing is wrong, or nothing is any more.
  bool sound = true;
};

/// Verifies the form and the checksums of a snapshot, a file of a log, a manifest with its files, or all of these in
/// a folder. With `fix`, it cuts a log at its first fault, and keeps the original of every file that it changes.
check_report check_data_path(const std::shared_ptr<file_system>& files, const std::string& path, bool fix);

}  // namespace strandkv::store
