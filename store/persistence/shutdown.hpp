#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "store/dispatch/call.hpp"
#include "store/persistence/stop_signal.hpp"
#include "store/settings/setting.hpp"

namespace strandkv::store {

namespace aof {
class append_only_log;
}
class snapshots;
class start_up;
struct core;

struct shutdown_options {
  /// Unless it is set, the snapshot is saved if there are save points.
  std::optional<bool> save{};
  bool now = false;
  /// Stops even if data cannot be stored.
  bool force = false;

  /// Takes SAVE, NOSAVE, NOW or FORCE. False for any other word, or one that contradicts an earlier one.
  bool accept(std::string_view word);
};

/// The options that a signal stands for.
class shutdown_setting final : public value_setting<shutdown_options> {
 public:
  shutdown_setting(setting_registry& registry, const setting_spec& spec) : value_setting{registry, spec, {}} {}
  std::string text() const override;

 private:
  refusal parse(std::string_view text) override;
};

/// SHUTDOWN. Once it is accepted, as a gate, it keeps any further command from running.
class shutdown_procedure final : private command_gate {
 public:
  shutdown_procedure(core& parts, snapshots& saving, aof::append_only_log& log, const start_up& start);

  /// Stores what must be stored and has the host stop, or says why it will not.
  refusal request(const shutdown_options& options);
  refusal request(stop_signal signal) { return request(signal == stop_signal::interrupt ? *on_sigint_ : *on_sigterm_); }

 private:
  verdict check(const call& incoming) override;
  refusal store_data(const shutdown_options& options);

  core& parts_;
  snapshots& saving_;
  aof::append_only_log& log_;
  const start_up& start_;
  shutdown_setting on_sigint_;
  shutdown_setting on_sigterm_;
  bool accepted_ = false;
};

}  // namespace strandkv::store
