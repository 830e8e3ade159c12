#pragma once

#include <cstdint>
#include <vector>

#include "store/keyspace/keyspace.hpp"
#include "store/settings/setting.hpp"
#include "store/support/info_registry.hpp"
#include "store/support/scheduler.hpp"

namespace strandkv::store {

/// Looks after the keyspace between commands: removes what has expired, ages access times and reports to INFO.
class housekeeping {
 public:
  housekeeping(keyspace& keys, scheduler& schedule, setting_registry& settings, info_registry& info);

  /// Creates the databases that the settings ask for.
  void start();
  /// Switched off, a key expires only when a command meets it.
  void set_active_expiry(bool on) { active_expiry_ = on; }

 private:
  struct ageing_pass {
    std::uint64_t cursor = 0;
    std::size_t keys_owed = 0;
  };

  void start_expiry_if_due();
  std::size_t keys_with_deadline() const;
  bool expire_slice(const time_slice& slice);
  void age_access_times();
  /// Returns whether keys are still owed.
  bool age_slice(const time_slice& slice);
  void write_statistics(info_writer& out) const;
  void write_databases(info_writer& out);

  keyspace& keys_;
  scheduler& schedule_;
  integer_setting database_count_;
  flag_setting logs_unlink_;
  bool active_expiry_ = true;
  bool expiring_ = false;
  std::size_t next_to_expire_ = 0;
  std::size_t left_by_last_slice_ = 0;
  unix_ms last_aged_ = 0;
  bool is_ageing_ = false;
  /// One for each database.
  std::vector<ageing_pass> ageing_;
};

}  // namespace strandkv::store
