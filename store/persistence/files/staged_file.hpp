#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "store/persistence/files/file_system.hpp"

namespace strandkv::store {

/// A file that appears under its name whole or not at all. Until `commit` it has a temporary name, and destroying it
/// removes it. That name follows from the final one, so a file left by a crash is replaced by the next attempt.
class staged_file {
 public:
  static constexpr std::string_view temporary_prefix = "temp-";

  staged_file(std::shared_ptr<file_system> files, std::string path);
  staged_file(const staged_file&) = delete;
  staged_file& operator=(const staged_file&) = delete;
  ~staged_file();

  static std::string temporary_path(std::string_view path);

  std::uint64_t size() const { return size_; }
  void append(std::string_view bytes);
  void overwrite(std::uint64_t offset, std::string_view bytes) { file_->write_at(offset, bytes); }
  /// Syncing a big file as it grows keeps the last sync, and other files' syncs, short.
  void sync() { file_->sync(); }
  /// Syncs the file, renames it and syncs the folder. After a failure, the name holds the old file or the new one.
  void commit();

 private:
  std::shared_ptr<file_system> files_;
  std::string path_;
  std::unique_ptr<file> file_;
  std::uint64_t size_ = 0;
  bool renamed_ = false;
};

}  // namespace strandkv::store
