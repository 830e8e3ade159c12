#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/persistence/aof/log_folder.hpp"

namespace strandkv::store {

/// The files that the server starts from.
struct data_source {
  enum class kind : std::uint8_t { nothing, snapshot, single_file_log, log };

  kind what = kind::nothing;
  std::vector<std::string> paths{};
  /// Set for a `log`.
  std::optional<aof::manifest> listed{};
  /// For the operator, if some data is passed over.
  std::string remark{};
};

enum class log_choice : std::uint8_t { on, on_by_default, off, pure_cache };

struct data_places {
  aof::log_folder log;
  std::string single_file_log;
  std::string snapshot;
};

/// Finds the newest data, whether that is the log or the snapshot. Throws `damage_error` where it could only guess,
/// and `file_error`.
data_source choose_data_source(const data_places& places, log_choice choice);

/// A word that changes whenever the snapshot file is saved, and survives copying it.
std::string snapshot_fingerprint(file_system& files, const std::string& path);

}  // namespace strandkv::store
