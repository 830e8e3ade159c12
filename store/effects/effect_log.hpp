#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "proto/byte_buffer.hpp"

namespace strandkv::store {

/// A count of the bytes of effects since the server started.
using log_offset = std::uint64_t;

/// What writes did, as commands that do the same whenever they are replayed. It also keeps the two offsets of the
/// durability barrier: how far the log has grown, and how far it is safe.
class effect_log {
 public:
  /// Makes all effects within the outermost scope one transaction, if there are several.
  class atomic_scope {
   public:
    explicit atomic_scope(effect_log& log) : log_{log} { ++log_.scope_depth_; }
    atomic_scope(const atomic_scope&) = delete;
    atomic_scope& operator=(const atomic_scope&) = delete;
    ~atomic_scope() {
      if (--log_.scope_depth_ == 0 && log_.effects_in_scope_ > 0) log_.close_scope();
    }

   private:
    effect_log& log_;
  };

  /// While nobody reads the log, effects are dropped and the offsets stand still.
  bool recording() const { return recording_; }
  void set_recording(bool recording) { recording_ = recording; }

  void add(std::size_t database, std::span<const std::string_view> command) {
    if (recording_) record(database, command);
  }
  void add(std::size_t database, std::initializer_list<std::string_view> command) {
    add(database, std::span{command.begin(), command.size()});
  }

  /// Whether a command is under way. In a flush, that is a script which was suspended. Its effects so far are not
  /// pending and hold no reply back, as they may never be completed.
  bool in_scope() const { return scope_depth_ > 0; }
  bool in_unfinished_transaction() const { return effects_in_scope_ > 0; }
  std::string_view pending() const { return pending_.view().substr(0, pending_size()); }
  bool has_pending() const { return pending_size() > 0; }
  /// Swaps the pending effects with `empty`, whose room is used next.
  void take_pending(proto::byte_buffer& empty);
  /// The next effect will be preceded by a SELECT, as the first of a new file must be.
  void forget_database() { database_.reset(); }

  log_offset end_offset() const { return taken_ + pending_size(); }
  log_offset safe_offset() const { return safe_; }
  void mark_safe(log_offset offset) { safe_ = offset; }

  /// What is said now may leave once the log is safe up to here.
  log_offset barrier() const { return stalled_ ? safe_ : end_offset(); }
  /// While the log cannot be stored, new replies do not wait for it. Whoever says so must keep every command from
  /// changing data, and from seeing the changes that are not safe.
  void set_stalled(bool stalled) { stalled_ = stalled; }

 private:
  std::size_t pending_size() const { return effects_in_scope_ > 0 ? scope_start_ : pending_.size(); }
  void record(std::size_t database, std::span<const std::string_view> command);
  void close_scope();

  bool recording_ = false;
  bool stalled_ = false;
  proto::byte_buffer pending_;
  log_offset taken_ = 0;
  log_offset safe_ = 0;
  std::optional<std::size_t> database_;
  std::size_t scope_depth_ = 0;
  std::size_t effects_in_scope_ = 0;
  std::size_t scope_start_ = 0;
};

}  // namespace strandkv::store
