#pragma once

#include "store/settings/setting.hpp"

namespace strandkv::store {

struct stream_settings {
  explicit stream_settings(setting_registry& registry);

  integer_setting node_max_entries;
  integer_setting node_max_bytes;
  integer_setting idmp_duration;
  integer_setting idmp_max_size;
};

}  // namespace strandkv::store
