#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "store/persistence/aof/log_folder.hpp"
#include "store/persistence/aof/log_job.hpp"
#include "store/persistence/aof/log_writer.hpp"

namespace strandkv::store {
class snapshot_runner;
}

namespace strandkv::store::aof {

/// The files of a log as the manifest on disk lists them.
struct log_contents {
  manifest listed{};
  /// The size of the base, and that of all files but the one that is being written.
  std::uint64_t base_size = 0;
  std::uint64_t finished_size = 0;
};

/// One rewrite. At one instant, a snapshot begins that becomes the new base, and later effects go to a new increment.
/// Once both exist, a new manifest lists those two alone. A crash at any step leaves a manifest that is whole.
class log_rewrite {
 public:
  enum class purpose : std::uint8_t {
    /// The log is whole. The new increment is listed at once, after the old files.
    compact,
    /// The log is being turned on. Writes go on meanwhile, and are durable only from the end.
    turn_on,
    /// The data is not in any whole log. Nothing counts as safe until the end.
    replace,
    /// The log is off, so there will be no increment.
    base_only,
  };

  struct environment {
    engine_host& host;
    snapshot_runner& snapshots;
    log_writer& writer;
    const log_folder& folder;
    log_contents& contents;
  };

  /// The snapshots must be able to start, and for `compact` the writer must be drained. `ended_beside` goes into the
  /// new manifest. Throws `file_error`.
  log_rewrite(const environment& around, purpose wanted, std::optional<std::string> ended_beside);

  purpose wanted() const { return purpose_; }

  /// Takes the steps that are due, and returns whether it is over.
  bool advance();
  /// These block until it is over.
  void finish_now();
  void cancel();
  const refusal& failure() const { return failure_; }

 private:
  enum class step : std::uint8_t { opening, waiting_for_base, committing, over };

  /// What the jobs hand back.
  struct products {
    std::shared_ptr<log_file> increment;
    std::uint64_t base_size = 0;
    std::vector<std::string> obsolete;
  };

  manifest extended_manifest() const;
  void start_opening();
  void end_opening();
  void start_commit();
  void end_commit();
  void give_up();

  environment around_;
  purpose purpose_;
  std::int64_t sequence_;
  manifest result_;
  step step_ = step::opening;
  log_job job_;
  std::shared_ptr<log_file> retired_;
  std::shared_ptr<products> made_ = std::make_shared<products>();
  bool base_ended_ = false;
  refusal failure_;
};

}  // namespace strandkv::store::aof
