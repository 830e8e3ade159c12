#include "net/flush_stage.hpp"

#include <algorithm>
#include <utility>

namespace strandkv::net {

flush_stage::flush_stage(const command_strand& strand, io_thread_set& threads, loop_trace& trace, store::engine& engine)
    : strand_{strand}, threads_{threads}, trace_{trace}, engine_{engine} {
  engine.parts().info.add("stats", [this](store::info_writer& out) { write_statistics(out); });
  engine.parts().schedule.on_tick.add([this] { flush_rate_.sample(flushes_, engine_.parts().keys.now()); });
  engine.parts().info.on_reset.add([this] { flushes_ = clients_flushed_ = 0; });
}

void flush_stage::request() {
  if (finished_ || std::exchange(requested_, true)) return;
  strand_.post_after_ready_handlers([this] { trace_.enclose(stage::flush, 0, [this] { run(); }); });
}

void flush_stage::request_after(std::chrono::milliseconds delay) {
  if (!finished_) alarm_.ring_within(delay);
}

void flush_stage::run() {
  if (finished_) return;
  ++flushes_;
  requested_ = false;
  engine_.begin_flush();
  resume_clients();
  const store::log_offset barrier = engine_.write_log();
  assign_barriers(barrier);
  release_safe_replies();
  for (const auto& client : waiting_) client->after_replies();
  threads_.hand_over();
  std::erase_if(waiting_, [](const auto& client) { return !client->is_waiting_; });
}

void flush_stage::resume_clients() {
  // NOLINTNEXTLINE(modernize-loop-convert): one client's commands can wake another, which adds to the list.
  for (std::size_t index = 0; index < pending_.size(); ++index) pending_[index]->resume();
}

void flush_stage::assign_barriers(store::log_offset barrier) {
  // Holding a client back can wake another, which is for the next flush.
  current_.swap(pending_);
  clients_flushed_ += current_.size();
  for (auto& client : current_) {
    client->is_pending_ = false;
    client->hold_until(barrier);
    if (!std::exchange(client->is_waiting_, true)) waiting_.push_back(std::move(client));
  }
  current_.clear();
}

void flush_stage::release_safe_replies() {
  for (const auto& client : waiting_) client->is_waiting_ = client->release(engine_.safe_offset());
}

void flush_stage::cancel() {
  finished_ = true;
  alarm_.cancel();
}

void flush_stage::finish() {
  cancel();
  assign_barriers(engine_.parts().effects.barrier());
  release_safe_replies();
  waiting_.clear();
}

void flush_stage::write_statistics(store::info_writer& out) const {
  const auto per_flush = [this](std::uint64_t total) {
    return fmt::format("{:.2f}",
                       static_cast<double>(total) / static_cast<double>(std::max<std::uint64_t>(flushes_, 1)));
  };
  out.field("eventloop_cycles", flushes_);
  out.field("instantaneous_eventloop_cycles_per_sec", static_cast<std::uint64_t>(flush_rate_.per_second()));
  out.field("eventloop_commands_per_cycle", per_flush(engine_.parts().calls.statistics().commands));
  out.field("eventloop_clients_per_cycle", per_flush(clients_flushed_));
}

}  // namespace strandkv::net
