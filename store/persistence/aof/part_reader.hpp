#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "store/persistence/aof/log_reader.hpp"
#include "store/persistence/rdb/file_source.hpp"
#include "store/persistence/rdb/loader.hpp"

namespace strandkv::store::aof {

/// Reads a data file: an RDB, commands, or an RDB and then commands.
class part_reader {
 public:
  enum class content : std::uint8_t { snapshot, log };

  /// Throws `file_error`.
  part_reader(file_system& files, std::string path, content expected, const rdb::load_options& options);

  const std::string& path() const { return path_; }
  std::uint64_t offset() const;

  /// While this is true, call `read_snapshot`; then, for a log, use `commands`.
  bool in_snapshot() const { return snapshot_.has_value(); }
  /// Throws `damage_error`.
  void read_snapshot(const time_slice& slice);
  const rdb::load_statistics& snapshot_statistics() const { return statistics_; }
  log_reader& commands() { return *commands_; }

 private:
  std::string path_;
  std::unique_ptr<file> file_;
  rdb::file_source source_;
  std::optional<rdb::loader> snapshot_;
  rdb::load_statistics statistics_;
  std::optional<log_reader> commands_;
};

}  // namespace strandkv::store::aof
