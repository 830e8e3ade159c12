#include "store/persistence/start_up.hpp"

#include <algorithm>

#include "store/core.hpp"
#include "store/persistence/files/data_folder.hpp"
#include "store/persistence/snapshot/snapshots.hpp"

namespace strandkv::store {
namespace {

/// A client that connects as soon as the port is open should not meet -LOADING for the sake of a few keys.
constexpr std::chrono::milliseconds first_slice{50};
constexpr unix_ms report_period = 2000;

}  // namespace

start_up::start_up(core& parts, data_folder& data, snapshots& saving, aof::append_only_log& log)
    : parts_{parts}, data_{data}, saving_{saving}, log_{log} {
  parts.schedule.on_tick.add([this] { report_progress(); });
  parts.info.add("persistence", [this](info_writer& out) { write_info(out); });
}

void start_up::begin() {
  started_at_ = reported_at_ = parts_.time.now_ms();
  stage_ = stage::loading;
  parts_.calls.set_gate(gate_rank::loading, *this, true);
  const refusal failure = aof::attempt([this] {
    log_.claim_if_enabled();
    find_data();
    if (load_some(time_slice{first_slice}) || stage_ != stage::writing_first_log) return;
    if (const refusal not_stored = log_.store_all()) throw startup_error{*not_stored};
    end();
  });
  if (failure) {
    abandon();
    throw startup_error{*failure};
  }
  if (stage_ != stage::loading) return;
  parts_.schedule.run_in_slices([this](const time_slice& slice) {
    if (stage_ != stage::loading) return false;
    if (const refusal late_failure = aof::attempt([&] { load_some(slice); })) {
      abandon();
      parts_.host.shut_down(*late_failure);
    }
    return stage_ == stage::loading;
  });
}

log_choice start_up::choice() const {
  const flag_setting& enabled = log_.settings().enabled;
  if (*enabled) return enabled.was_given() ? log_choice::on : log_choice::on_by_default;
  return saving_.points()->empty() ? log_choice::pure_cache : log_choice::off;
}

void start_up::find_data() {
  data_source source;
  if (data_.exists()) {
    source = choose_data_source({.log = log_.folder(),
                                 .single_file_log = data_.path_of(*log_.settings().file_name),
                                 .snapshot = saving_.path()},
                                choice());
  }
  if (!source.remark.empty()) parts_.log.warning("{}", source.remark);
  for (const std::string& path : source.paths) parts_.log.notice("Loading {}", path);
  loader_.emplace(parts_, saving_, data_.files(), log_.settings(), std::move(source));
}

bool start_up::load_some(const time_slice& slice) {
  if (loader_->load_some(slice)) return true;
  open_log();
  return false;
}

void start_up::open_log() {
  const data_source source = loader_->source();
  const bool is_on = *log_.settings().enabled;
  const std::optional<std::uint32_t> salt = is_on ? loader_->repair_ends() : std::nullopt;
  loader_.reset();
  if (source.what != data_source::kind::nothing) {
    const double seconds = static_cast<double>(parts_.time.now_ms() - started_at_) / 1000;
    parts_.log.notice("DB loaded from {}: {:.3f} seconds",
                      source.what == data_source::kind::snapshot ? "disk" : "append only file", seconds);
  }

  if (is_on && source.what == data_source::kind::log) {
    log_.resume(*source.listed, salt);
  } else {
    if (!is_on && source.listed && !source.listed->ended_beside) log_.leave_behind(*source.listed);
    log_.start_anew(source.what != data_source::kind::nothing);
  }
  stage_ = stage::writing_first_log;
  if (!is_on || log_.is_whole()) end();
}

void start_up::look_at_log() {
  if (stage_ != stage::writing_first_log) return;
  if (log_.is_whole()) return end();
  if (const refusal& failure = log_.last_rewrite_failure()) {
    abandon();
    parts_.host.shut_down(*failure);
  }
}

void start_up::end() {
  stage_ = stage::done;
  parts_.calls.set_gate(gate_rank::loading, *this, false);
}

void start_up::abandon() {
  if (is_done()) return;
  stage_ = stage::failed;
  loader_.reset();
  // Keeps save points from storing a part of the data in the moment before the stop.
  parts_.keys.state().replaying = true;
}

verdict start_up::check(const call& incoming) {
  const bool is_part_of_loading = loader_ && &incoming.client == &loader_->client();
  if (is_part_of_loading || incoming.target.is(command_flag::loading)) return verdict::proceed();
  return verdict::refuse("LOADING Redis is loading the dataset in memory");
}

double start_up::loaded_share() const {
  if (!loader_) return 1;
  return static_cast<double>(loader_->loaded_bytes()) /
         static_cast<double>(std::max<std::uint64_t>(loader_->total_bytes(), 1));
}

void start_up::report_progress() {
  if (!loader_ || parts_.keys.now() - reported_at_ < report_period) return;
  reported_at_ = parts_.keys.now();
  parts_.log.notice("Loading: {:.0f}% of {} bytes", 100 * loaded_share(), loader_->total_bytes());
}

void start_up::write_info(info_writer& out) const {
  out.field("loading", !is_done());
  out.field("async_loading", 0);
  if (is_done()) return;
  const double share = loaded_share();
  const double seconds = static_cast<double>(parts_.keys.now() - started_at_) / 1000;
  out.field("loading_start_time", started_at_ / 1000);
  out.field("loading_total_bytes", loader_ ? loader_->total_bytes() : 0);
  out.field("loading_loaded_bytes", loader_ ? loader_->loaded_bytes() : 0);
  out.field("loading_loaded_perc", fmt::format("{:.2f}", 100 * share));
  out.field("loading_eta_seconds", share > 0 ? static_cast<std::int64_t>(seconds * (1 - share) / share) : 1);
}

}  // namespace strandkv::store
