#pragma once

#include <cstdint>

#include "store/settings/setting.hpp"

namespace strandkv::store::aof {

enum class sync_policy : std::uint8_t { everysec, always, no };

struct log_settings {
  explicit log_settings(setting_registry& registry);

  flag_setting enabled;
  text_setting file_name;
  text_setting folder_name;
  choice_setting<sync_policy> sync;
  flag_setting no_sync_during_snapshots;
  flag_setting timestamps;
  integer_setting rewrite_growth_percent;
  integer_setting rewrite_min_size;
  flag_setting load_truncated;
  integer_setting longest_corrupt_tail;
};

}  // namespace strandkv::store::aof
