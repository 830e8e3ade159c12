#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace strandkv::store::aof {

/// Data files that cannot be loaded as they are. The text is for the operator.
class damage_error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct log_part {
  static constexpr std::int64_t highest_sequence = INT64_MAX / 2;

  std::string name;
  std::int64_t sequence = 0;
};

/// The list of the files that make up a log, in Redis's format.
struct manifest {
  std::optional<log_part> base{};
  std::vector<log_part> increments{};
  /// Set while the server runs without this log: the fingerprint that the snapshot file had when the log ended.
  /// A snapshot with another one is newer than the log. It is kept in a comment.
  std::optional<std::string> ended_beside{};
  /// Likewise after a clean stop with the log on. A snapshot with another fingerprint was put there by someone else.
  std::optional<std::string> stopped_beside{};

  /// Throws `damage_error`, which gives the line.
  static manifest parse(std::string_view text);
  std::string text() const;

  /// In the order of loading.
  std::vector<log_part> parts() const;
  bool names(std::string_view file_name) const;
};

}  // namespace strandkv::store::aof
