#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "store/persistence/aof/log_rewrite.hpp"
#include "store/persistence/aof/log_settings.hpp"
#include "store/persistence/aof/log_writer.hpp"
#include "store/persistence/aof/rewrite_schedule.hpp"
#include "store/persistence/aof/start_over_gate.hpp"

namespace strandkv::store {
class data_folder;
class info_writer;
class snapshots;
}  // namespace strandkv::store

namespace strandkv::store::aof {

/// The log of a running server: it turns it on and off as the setting says, and has it rewritten when that is due.
class append_only_log {
 public:
  append_only_log(core& parts, data_folder& data, snapshots& saving);

  const log_settings& settings() const { return settings_; }
  /// Where it is or would be.
  log_folder folder() const;

  /// Before loading: decides whether the log is on, and if so claims its files. Throws `file_error`.
  void claim_if_enabled();
  /// After loading, one of these. They throw `file_error`.
  /// The data is that of these files. `salt` is set if the last one can be appended to.
  void resume(const manifest& listed, std::optional<std::uint32_t> salt);
  /// The data is in no log. Unless there is none, or the log is off, a rewrite must end before it `is_whole`.
  void start_anew(bool has_data);
  /// Notes in the manifest of a log that stays off that any snapshot from now on is newer.
  void leave_behind(manifest listed);

  /// Whether the log is on and a restart would find all that was acknowledged.
  bool is_whole() const { return is_on_ && !writer_.is_lost(); }
  const refusal& last_rewrite_failure() const { return last_rewrite_failure_; }

  /// Empty unless it `is_whole`.
  std::optional<log_offset> synced_offset() const;

  /// The data was replaced, so what follows must not be added to the log of the old. A restart finds the old data
  /// until a rewrite has ended, and the new from then on, so clients cannot write before that.
  void start_over();

  /// The work of one flush.
  void write();

  enum class rewrite_answer : std::uint8_t { started, scheduled, already_running, impossible };
  rewrite_answer request_rewrite();

  /// Blocks until the files hold all data, rewriting them if they must. Does nothing while the log is off.
  refusal store_all();
  refusal close();

 private:
  refusal follow_setting();
  void claim();
  void turn_off();
  /// Returns whether all writes were stored.
  bool end_log();
  void withhold_replies();
  void note_clean_stop();
  void advance();
  log_rewrite::purpose next_purpose() const;
  bool is_rewrite_due() const;
  void start_rewrite();
  void end_rewrite(const refusal& failure);
  std::uint64_t size() const { return contents_.finished_size + writer_.file_size(); }
  void write_info(info_writer& out) const;

  core& parts_;
  data_folder& data_;
  snapshots& saving_;
  log_settings settings_;
  log_writer writer_;
  start_over_gate starting_over_{parts_};
  rewrite_schedule schedule_;

  /// These two are set while the log is on or being rewritten.
  std::shared_ptr<file_lock> claim_;
  std::optional<log_folder> claimed_folder_;
  log_contents contents_;
  bool has_started_ = false;
  /// The manifest lists the file that is being written.
  bool is_on_ = false;
  /// The first rewrite is part of loading.
  bool is_starting_from_data_ = false;
  std::optional<log_rewrite> rewrite_;
  bool rewrite_requested_ = false;
  refusal last_rewrite_failure_;
};

}  // namespace strandkv::store::aof
