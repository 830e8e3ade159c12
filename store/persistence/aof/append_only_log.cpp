#include "store/persistence/aof/append_only_log.hpp"

#include <utility>

#include "store/core.hpp"
#include "store/persistence/data_source.hpp"
#include "store/persistence/files/data_folder.hpp"
#include "store/persistence/snapshot/snapshots.hpp"

namespace strandkv::store::aof {

append_only_log::append_only_log(core& parts, data_folder& data, snapshots& saving)
    : parts_{parts}, data_{data}, saving_{saving}, settings_{parts.settings}, writer_{parts, settings_} {
  settings_.enabled.on_change([this] { return follow_setting(); });
  parts.schedule.on_tick.add([this] { writer_.allow_retry(); });
  parts.info.add("persistence", [this](info_writer& out) { write_info(out); });
  parts.info.add("memory", [this](info_writer& out) { out.field("mem_aof_buffer", writer_.waiting_bytes()); });
  parts.info.on_count_memory.add([this](std::size_t& bytes) { bytes += writer_.waiting_bytes(); });
  parts.info.on_reset.add([this] {
    schedule_.reset_statistics();
    writer_.reset_statistics();
  });
}

log_folder append_only_log::folder() const {
  return {data_.files(), data_.path_of(*settings_.folder_name), *settings_.file_name};
}

void append_only_log::claim_if_enabled() {
  const bool is_pure_cache = saving_.points().was_given() && saving_.points()->empty();
  if (!settings_.enabled.was_given() && (is_pure_cache || !data_.exists())) settings_.enabled.set(false);
  if (!*settings_.enabled) return;
  if (!data_.exists()) throw startup_error{"appendonly is on, but this server keeps nothing on disk"};
  claim();
}

void append_only_log::claim() {
  if (claim_) return;
  claimed_folder_ = folder();
  claim_ = data_.claim(claimed_folder_->claim_name());
  data_.set_pinned(true);
}

void append_only_log::resume(const manifest& listed, std::optional<std::uint32_t> salt) {
  const log_folder& files = *claimed_folder_;
  contents_ = {.listed = listed};
  manifest& present = contents_.listed;
  const bool has_comment = listed.ended_beside || listed.stopped_beside;
  present.ended_beside = present.stopped_beside = std::nullopt;
  const bool appends = salt && !present.increments.empty();
  files.prepare();
  if (!appends) present.increments.push_back(files.increment(files.next_sequence(listed)));
  const std::string last = files.path_of(present.increments.back());
  for (const log_part& part : listed.parts()) {
    if (files.path_of(part) == last) continue;
    const std::unique_ptr<file> finished = files.files()->open(files.path_of(part), open_mode::update);
    // Whoever wrote or copied it may not have synced it, and from now on it may not end early.
    finished->sync();
    contents_.finished_size += finished->size();
    if (listed.base && part.name == listed.base->name) contents_.base_size = finished->size();
  }
  std::shared_ptr<log_file> opened =
      appends ? log_file::resume(*files.files(), last, *salt) : log_file::create(*files.files(), last);
  appends && !has_comment ? files.files()->sync_folder(files.path()) : files.commit(present);
  files.remove_temporary_files();

  writer_.record_anew();
  writer_.attach(std::move(opened));
  is_on_ = has_started_ = true;
}

void append_only_log::start_anew(bool has_data) {
  if (*settings_.enabled && !has_data) return resume({}, std::nullopt);
  has_started_ = true;
  is_starting_from_data_ = *settings_.enabled;
}

void append_only_log::leave_behind(manifest listed) {
  const refusal failure = attempt([&] {
    claim();
    listed.stopped_beside.reset();
    listed.ended_beside = snapshot_fingerprint(*data_.files(), saving_.path());
    claimed_folder_->commit(listed);
  });
  if (failure) {
    parts_.log.warning("Remove {} before appendonly is on again, as it cannot be marked as out of date: {}",
                       folder().path(), *failure);
  }
}

void append_only_log::note_clean_stop() {
  const refusal failure = attempt([this] {
    contents_.listed.stopped_beside = snapshot_fingerprint(*data_.files(), saving_.path());
    claimed_folder_->commit(contents_.listed);
  });
  if (failure) parts_.log.warning("The stop was not noted in the log's manifest: {}", *failure);
}

refusal append_only_log::follow_setting() {
  if (!has_started_ || is_starting_from_data_) return "it can't be changed while the data is loading";
  if (*settings_.enabled && !data_.exists()) return "this server keeps nothing on disk";
  if (*settings_.enabled && !is_on_ && !rewrite_) {
    if (refusal refused = attempt([this] { claim(); })) return refused;
    rewrite_requested_ = true;
  }
  parts_.calls.after_command([this] { advance(); });
  return std::nullopt;
}

void append_only_log::write() {
  if (rewrite_ && !parts_.effects.in_scope() && rewrite_->advance()) end_rewrite(rewrite_->failure());
  const bool skips_syncs = *settings_.no_sync_during_snapshots && saving_.runner().busy();
  writer_.write(skips_syncs ? sync_policy::no : *settings_.sync);
  advance();
}

void append_only_log::advance() {
  if (!has_started_ || parts_.effects.in_scope()) return;
  if (!*settings_.enabled) turn_off();
  if (!rewrite_ && saving_.runner().can_start() && is_rewrite_due() && writer_.catch_up_on_syncing()) start_rewrite();
  if (claim_ && !*settings_.enabled && !is_on_ && !rewrite_) {
    claim_.reset();
    data_.set_pinned(false);
  }
}

void append_only_log::turn_off() {
  starting_over_.open();
  if (rewrite_ && rewrite_->wanted() != log_rewrite::purpose::base_only) {
    rewrite_->cancel();
    end_rewrite(rewrite_->failure());
  }
  // A snapshot that is under way is older than the log, and must not be taken for newer.
  if (is_on_ && !saving_.is_saving()) end_log();
}

bool append_only_log::end_log() {
  if (const refusal failure = writer_.seal()) parts_.log.warning("The end of the log was not stored: {}", *failure);
  const bool stored_all = parts_.effects.safe_offset() == parts_.effects.end_offset();
  writer_.stop();
  is_on_ = rewrite_requested_ = false;
  leave_behind(contents_.listed);
  return stored_all;
}

/// The replies that still wait for the log would tell of writes that are now gone.
void append_only_log::withhold_replies() {
  parts_.on_writes_discarded();
  for (const auto& [id, client] : parts_.sessions.by_id()) {
    if (client->role == session_role::client) client->set_state(session_state::killed);
  }
}

void append_only_log::start_over() {
  if (rewrite_) {
    rewrite_->cancel();
    end_rewrite(rewrite_->failure());
  }
  // It is of the old data, and would be taken for newer than the log.
  if (is_on_ && saving_.is_saving()) saving_.runner().cancel();
  if (is_on_ && !end_log()) withhold_replies();
  rewrite_requested_ = *settings_.enabled;
  if (*settings_.enabled) starting_over_.close();
}

std::optional<log_offset> append_only_log::synced_offset() const {
  return is_whole() ? std::optional{writer_.synced_offset()} : std::nullopt;
}

log_rewrite::purpose append_only_log::next_purpose() const {
  using enum log_rewrite::purpose;
  if (is_starting_from_data_ || writer_.is_lost()) return replace;
  if (is_on_) return compact;
  return *settings_.enabled ? turn_on : base_only;
}

bool append_only_log::is_rewrite_due() const {
  if (rewrite_requested_) return true;
  if (!*settings_.enabled || schedule_.is_resting(parts_.keys.now())) return false;
  if (!is_whole()) return true;
  const auto percent = static_cast<double>(*settings_.rewrite_growth_percent);
  return percent > 0 && size() > static_cast<std::uint64_t>(*settings_.rewrite_min_size) && !writer_.is_failing() &&
         static_cast<double>(size()) >= static_cast<double>(contents_.base_size) * (1 + percent / 100);
}

append_only_log::rewrite_answer append_only_log::request_rewrite() {
  if (!data_.exists()) return rewrite_answer::impossible;
  if (rewrite_) return rewrite_answer::already_running;
  if (const refusal refused = attempt([this] { claim(); })) {
    parts_.log.warning("The log cannot be rewritten: {}", *refused);
    return rewrite_answer::impossible;
  }
  rewrite_requested_ = true;
  parts_.calls.after_command([this] { advance(); });
  return saving_.runner().busy() ? rewrite_answer::scheduled : rewrite_answer::started;
}

void append_only_log::start_rewrite() {
  const log_rewrite::purpose wanted = next_purpose();
  if (wanted == log_rewrite::purpose::compact && !writer_.drain()) return;
  rewrite_requested_ = false;
  schedule_.note_start(parts_.time.now_ms());
  parts_.log.notice("Background append only file rewriting started");
  const refusal failure = attempt([&] {
    claim();
    std::optional<std::string> ended_beside;
    if (wanted == log_rewrite::purpose::base_only) ended_beside = snapshot_fingerprint(*data_.files(), saving_.path());
    rewrite_.emplace(log_rewrite::environment{parts_.host, saving_.runner(), writer_, *claimed_folder_, contents_},
                     wanted, std::move(ended_beside));
  });
  if (failure) end_rewrite(failure);
}

void append_only_log::end_rewrite(const refusal& failure) {
  const bool was_cancelled = failure == snapshot_runner::cancelled;
  schedule_.note_end(parts_.time.now_ms(), failure && !was_cancelled);
  if (!was_cancelled) last_rewrite_failure_ = failure;
  if (failure) {
    parts_.log.warning("The log was not rewritten: {}", *failure);
    if (!was_cancelled) starting_over_.note_failure(*failure);
  } else {
    parts_.log.notice("Background AOF rewrite finished successfully");
    is_on_ = rewrite_->wanted() != log_rewrite::purpose::base_only;
    is_starting_from_data_ = false;
    starting_over_.open();
  }
  rewrite_.reset();
  parts_.host.request_flush();
}

refusal append_only_log::store_all() {
  if (!*settings_.enabled || !has_started_) return std::nullopt;
  const auto finish_rewrite = [this] {
    if (!rewrite_) return;
    rewrite_->finish_now();
    end_rewrite(rewrite_->failure());
  };
  finish_rewrite();
  if (!is_whole()) {
    saving_.runner().finish_now();
    start_rewrite();
    finish_rewrite();
    if (!is_whole()) return last_rewrite_failure_;
  }
  return writer_.drain() ? refusal{} : "the log cannot be written";
}

refusal append_only_log::close() {
  if (rewrite_) {
    rewrite_->cancel();
    end_rewrite(rewrite_->failure());
  }
  refusal failure = is_on_ ? writer_.seal() : std::nullopt;
  writer_.detach();
  if (is_on_) *settings_.enabled ? note_clean_stop() : leave_behind(contents_.listed);
  has_started_ = is_on_ = false;
  parts_.host.wait_for_background(worker_lane::cleanup);
  claim_.reset();
  return failure;
}

void append_only_log::write_info(info_writer& out) const {
  // Waiting for the sync that comes first is part of a rewrite.
  const bool is_running = rewrite_ || (rewrite_requested_ && writer_.is_syncing() && !saving_.runner().busy());
  const bool is_wanted = rewrite_requested_ || (*settings_.enabled && has_started_ && !is_whole());
  out.field("aof_enabled", *settings_.enabled);
  out.field("aof_rewrite_in_progress", is_running);
  out.field("aof_rewrite_scheduled", is_wanted && !is_running);
  out.field("aof_last_rewrite_time_sec", schedule_.last_seconds());
  out.field("aof_current_rewrite_time_sec", rewrite_ ? schedule_.seconds_running(parts_.keys.now()) : -1);
  out.field("aof_last_bgrewrite_status", last_rewrite_failure_ ? "err" : "ok");
  out.field("aof_rewrites", schedule_.rewrites());
  out.field("aof_rewrites_consecutive_failures", schedule_.consecutive_failures());
  out.field("aof_last_write_status", writer_.is_failing() ? "err" : "ok");
  out.field("aof_last_cow_size", 0);
  if (!*settings_.enabled) return;
  out.field("aof_current_size", size());
  out.field("aof_base_size", contents_.base_size);
  out.field("aof_pending_rewrite", rewrite_requested_);
  out.field("aof_buffer_length", writer_.waiting_bytes());
  out.field("aof_pending_bio_fsync", writer_.is_syncing());
  out.field("aof_delayed_fsync", writer_.delayed_syncs());
  out.field("aof_fsyncs", writer_.syncs());
}

}  // namespace strandkv::store::aof
