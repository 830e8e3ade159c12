#pragma once

#include <optional>

#include "store/dispatch/call.hpp"
#include "store/persistence/aof/append_only_log.hpp"
#include "store/persistence/data_loader.hpp"

namespace strandkv::store {

/// Takes the server from its files to serving: it loads the newest data and opens the log. Until then, as a gate, it
/// answers -LOADING.
class start_up final : private command_gate {
 public:
  start_up(core& parts, data_folder& data, snapshots& saving, aof::append_only_log& log);

  /// Little data is loaded before this returns, and the rest in slices. Throws `startup_error`, or later stops the
  /// host.
  void begin();
  /// Until this is true, the data in memory is not all, and must not be saved.
  bool is_done() const { return stage_ == stage::done; }
  /// After each turn of the log.
  void look_at_log();
  void abandon();

 private:
  enum class stage : std::uint8_t { not_begun, loading, writing_first_log, done, failed };

  verdict check(const call& incoming) override;
  log_choice choice() const;
  void find_data();
  bool load_some(const time_slice& slice);
  void open_log();
  void end();
  double loaded_share() const;
  void report_progress();
  void write_info(info_writer& out) const;

  core& parts_;
  data_folder& data_;
  snapshots& saving_;
  aof::append_only_log& log_;
  stage stage_ = stage::not_begun;
  std::optional<data_loader> loader_;
  unix_ms started_at_ = 0;
  unix_ms reported_at_ = 0;
};

}  // namespace strandkv::store
