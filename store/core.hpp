#pragma once

#include "store/dispatch/command_table.hpp"
#include "store/dispatch/dispatcher.hpp"
#include "store/dispatch/request_runner.hpp"
#include "store/dispatch/session_registry.hpp"
#include "store/effects/effect_log.hpp"
#include "store/keyspace/housekeeping.hpp"
#include "store/keyspace/keyspace.hpp"
#include "store/settings/setting.hpp"
#include "store/support/clock.hpp"
#include "store/support/engine_host.hpp"
#include "store/support/info_registry.hpp"
#include "store/support/logger.hpp"
#include "store/support/scheduler.hpp"

namespace strandkv::store {

/// The parts that every feature is built on, and nothing of the features themselves. A feature's constructor takes
/// this, keeps the parts that it needs, and adds its commands, settings, hooks and lines of INFO to them.
struct core {
  core(engine_host& loop, const clock& time_source, logger::sink log_sink)
      : host{loop}, time{time_source}, log{std::move(log_sink)} {}

  engine_host& host;
  const clock& time;
  logger log;
  setting_registry settings;
  info_registry info;
  scheduler schedule{host};
  effect_log effects;
  keyspace keys{time, effects, host, schedule};
  housekeeping upkeep{keys, schedule, settings, info};
  command_table commands;
  session_registry sessions;
  dispatcher calls{commands, keys, sessions};
  request_runner requests{commands, calls, keys, settings};
  /// Told when the data starts and stops being packed, for the program that owns the allocator.
  hook<bool> on_packing;
  /// Writes that the log never stored are gone, so no result that still waits for it may be given out.
  hook<> on_writes_discarded;
};

}  // namespace strandkv::store
