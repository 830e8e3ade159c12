#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/persistence/aof/manifest.hpp"
#include "store/persistence/files/file_system.hpp"

namespace strandkv::store::aof {

/// The names of one log's files, and what is done to them as a whole. Other logs may share the folder.
/// It has no state of its own, so a background job can take a copy. Calls throw `file_error`.
class log_folder {
 public:
  static constexpr std::string_view manifest_suffix = ".manifest";

  /// `name` is what the names of the log's files start with.
  log_folder(std::shared_ptr<file_system> files, std::string path, std::string name);

  const std::shared_ptr<file_system>& files() const { return files_; }
  const std::string& path() const { return path_; }
  std::string path_of(const log_part& part) const { return join_path(path_, part.name); }
  std::vector<std::string> paths_of(const manifest& listed) const;
  std::string manifest_path() const;
  /// What the log is claimed as in the folder above.
  std::string claim_name() const { return name_of(path_) + "." + name_; }

  /// Nothing if there is none. Throws `damage_error`.
  std::optional<manifest> read_manifest() const;
  /// Switches to these files, atomically and durably. After a failure, either list may be the one that counts.
  void commit(const manifest& listed) const;

  /// Above that of any file, listed or not, so that no name is used twice.
  std::int64_t next_sequence(const manifest& listed) const;
  log_part base(std::int64_t sequence) const;
  log_part increment(std::int64_t sequence) const;

  /// Comes before any new file. If there is no manifest, it leaves a note that there never was one.
  void prepare() const;
  /// Whether there are files with data although the manifest, which must be missing, was once written.
  bool has_lost_its_manifest() const;

  /// Removes what a failed attempt made under this number, unless the manifest names it after all.
  void discard(std::int64_t sequence) const noexcept;
  void remove_temporary_files() const;
  /// The paths of the files that are of no use since `present` replaced `past`.
  std::vector<std::string> obsolete_paths(const manifest& past, const manifest& present) const;

 private:
  std::string first_attempt_note() const;
  std::vector<log_part> parts_on_disk(std::string_view prefix = {}) const;

  std::shared_ptr<file_system> files_;
  std::string path_;
  std::string name_;
};

}  // namespace strandkv::store::aof
