#pragma once

#include <cstddef>
#include <string_view>

#include "store/dispatch/session.hpp"
#include "store/persistence/aof/command_cursor.hpp"
#include "store/settings/setting.hpp"

namespace strandkv::store {
struct core;
}

namespace strandkv::store::aof {

/// The client that runs the commands of a log.
class replayer final : public session {
 public:
  explicit replayer(core& parts) : parts_{parts} {}

  /// `commands` must stay valid while `has_more`.
  void take(std::string_view commands) { cursor_.reset(commands); }
  bool has_more() const { return !cursor_.at_end(); }
  /// Runs a few commands. It stops at one that fails, and says why.
  refusal run_some();
  /// Where the last command that was run starts in `commands`.
  std::size_t position() const { return cursor_.start(); }

 private:
  void wake() override {}
  refusal run_current();

  core& parts_;
  command_cursor cursor_;
};

}  // namespace strandkv::store::aof
