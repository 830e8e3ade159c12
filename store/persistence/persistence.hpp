#pragma once

#include <memory>

#include "store/persistence/stop_signal.hpp"
#include "store/settings/setting.hpp"

namespace strandkv::store {

class data_folder;
class snapshots;
struct core;

/// Keeps the data across restarts: loads it at the start, logs every write, and stores the rest at the stop.
class persistence {
 public:
  persistence(core& parts, data_folder& folder, snapshots& saving);
  ~persistence();

  /// Throws `startup_error`.
  void start();
  /// In each flush: writes the effects, and marks them safe as far as they are.
  void write_log();
  refusal request_shutdown(stop_signal signal = stop_signal::terminate);
  refusal close();

  /// Blocks the strand until the data is replaced by what the log holds.
  refusal reload_log();

 private:
  struct stages;

  core& parts_;
  snapshots& saving_;
  std::unique_ptr<stages> stages_;
};

}  // namespace strandkv::store
