#include "store/persistence/aof/log_rewrite.hpp"

#include <utility>

#include "store/persistence/snapshot/file_sink.hpp"
#include "store/persistence/snapshot/snapshot_runner.hpp"

namespace strandkv::store::aof {

log_rewrite::log_rewrite(const environment& around, purpose wanted, std::optional<std::string> ended_beside)
    : around_{around},
      purpose_{wanted},
      sequence_{around.folder.next_sequence(around.contents.listed)},
      result_{.base = around.folder.base(sequence_), .ended_beside = std::move(ended_beside)},
      job_{around.host} {
  const log_folder& folder = around_.folder;
  folder.prepare();
  if (purpose_ == purpose::base_only) {
    step_ = step::waiting_for_base;
  } else {
    result_.increments.push_back(folder.increment(sequence_));
    start_opening();
  }
  around_.snapshots.start({.sink = std::make_shared<file_sink>(folder.files(), folder.path_of(*result_.base)),
                           .is_log_base = true,
                           .done = [this](const refusal& failure) {
                             base_ended_ = true;
                             if (!failure_) failure_ = failure;
                           }});
}

manifest log_rewrite::extended_manifest() const {
  manifest extended = around_.contents.listed;
  extended.increments.push_back(result_.increments.back());
  return extended;
}

void log_rewrite::start_opening() {
  if (purpose_ == purpose::compact) {
    retired_ = around_.writer.detach();
  } else {
    around_.writer.record_anew();
  }
  job_.start([folder = around_.folder, retired = retired_, extended = extended_manifest(), made = made_] {
    // Only the last file of a log may have an unfinished end.
    if (retired) retired->trim_and_sync();
    made->increment = log_file::create(*folder.files(), folder.path_of(extended.increments.back()));
    if (retired) folder.commit(extended);
  });
}

void log_rewrite::end_opening() {
  step_ = step::waiting_for_base;
  const std::shared_ptr<log_file> retired = std::exchange(retired_, nullptr);
  if (const refusal failure = job_.take_outcome()) {
    failure_ = failure;
    if (retired) around_.writer.attach(retired);
    return;
  }
  if (retired) {
    around_.contents.listed = extended_manifest();
    around_.contents.finished_size += retired->size();
  }
  if (purpose_ != purpose::replace) around_.writer.attach(made_->increment);
}

void log_rewrite::start_commit() {
  step_ = step::committing;
  job_.start([folder = around_.folder, past = around_.contents.listed, present = result_, made = made_] {
    made->base_size = folder.files()->open(folder.path_of(*present.base), open_mode::read)->size();
    made->obsolete = folder.obsolete_paths(past, present);
    folder.commit(present);
    folder.remove_temporary_files();
  });
}

void log_rewrite::end_commit() {
  failure_ = job_.take_outcome();
  if (failure_) return;
  step_ = step::over;
  around_.contents = {.listed = result_, .base_size = made_->base_size, .finished_size = made_->base_size};
  if (purpose_ == purpose::replace) around_.writer.attach(made_->increment);
  // Removing a big file takes long enough to hold up a sync.
  around_.host.run_in_background(worker_lane::cleanup,
                                 [files = around_.folder.files(), paths = std::move(made_->obsolete)] {
                                   for (const std::string& path : paths) try_remove(*files, path);
                                 },
                                 {});
}

bool log_rewrite::advance() {
  if (step_ == step::opening && job_.ended()) end_opening();
  if (step_ == step::waiting_for_base && base_ended_ && !failure_) start_commit();
  if (step_ == step::committing && job_.ended()) end_commit();
  if (failure_ && step_ != step::opening && step_ != step::over) give_up();
  return step_ == step::over;
}

void log_rewrite::give_up() {
  step_ = step::over;
  if (!base_ended_) around_.snapshots.cancel();
  around_.host.wait_for_background(worker_lane::snapshot);
  if (purpose_ == purpose::turn_on) around_.writer.stop();
  made_->increment.reset();
  around_.folder.discard(sequence_);
}

void log_rewrite::finish_now() {
  while (!advance()) {
    if (job_.running()) {
      job_.wait();
    } else if (!base_ended_) {
      around_.snapshots.finish_now();
    }
  }
}

void log_rewrite::cancel() {
  if (step_ != step::committing && !failure_) failure_ = snapshot_runner::cancelled;
  finish_now();
}

}  // namespace strandkv::store::aof
