#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "store/dispatch/call.hpp"
#include "store/dispatch/stored_arguments.hpp"
#include "store/effects/effect_log.hpp"
#include "store/scripting/fiber.hpp"

namespace strandkv::store {

struct core;

/// Lets a command that runs a script, be it EVAL or the EXEC around one, give the loop back half-way.
///
/// The whole command runs on a fiber. While it is suspended, this gate keeps all other clients from the data, and each
/// flush resumes it for a slice. So the host's loop is never entered twice, and its other handlers keep running.
class suspender final : private command_gate {
 public:
  explicit suspender(core& parts);

  /// See `script_support::run_suspendably`.
  void run(const call& accepted);
  /// For Lua code that no client's command may have started, such as that of a log. It gets the fiber for its known
  /// size, but is never suspended.
  template <class Job>
  void run_on_fiber(const Job& job) {
    fiber_.has_job() ? job() : static_cast<void>(fiber_.start(std::cref(job)));
  }

  /// For the running script. Other clients get `busy_error` until this returns.
  void suspend(std::string_view busy_error);
  bool stack_is_low() const { return fiber_.stack_is_low(); }

  /// Lets a suspended command unwind, with its further calls refused. Its transaction in the log stays open for good.
  void abandon();
  bool is_abandoned() const { return never_closed_.has_value(); }

 private:
  verdict check(const call& incoming) override;
  void resume();
  void hold(session& client);
  void hold_listeners();

  core& parts_;
  fiber fiber_;
  std::optional<call> call_;
  const std::function<void()> job_;
  std::uint64_t changes_at_start_ = 0;
  /// The call's words are views of buffers that change once the loop goes on.
  stored_arguments kept_words_;
  std::vector<session*> held_;
  std::string_view busy_error_;
  std::optional<effect_log::atomic_scope> never_closed_;
};

}  // namespace strandkv::store
