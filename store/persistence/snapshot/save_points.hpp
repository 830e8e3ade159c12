#pragma once

#include <cstdint>
#include <vector>

#include "store/settings/setting.hpp"

namespace strandkv::store {

struct save_point {
  std::int64_t seconds;
  std::uint64_t changes;
};

/// The `save` setting.
class save_points final : public value_setting<std::vector<save_point>> {
 public:
  explicit save_points(setting_registry& registry);

  std::string text() const override;
  bool any_reached(std::int64_t seconds, std::uint64_t changes) const;

 private:
  refusal parse(std::string_view text) override;
};

}  // namespace strandkv::store
