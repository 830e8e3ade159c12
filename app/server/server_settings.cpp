#include "app/server/server_settings.hpp"

#include <utility>

#include "app/settings/apply_setting.hpp"

namespace strandkv::app {

server_settings::server_settings(store::core& parts, std::vector<host_setting> of_host)
    : parts_{parts}, of_host_{std::move(of_host)} {
  log_level_.on_change([this] { return use_log_level(); });
  for (const host_setting& each : of_host_) {
    const store::setting_spec spec{.name = each.name, .summary = "", .change = store::mutability::start_up};
    shown_for_host_.emplace_back(parts.settings, spec, each.value);
  }
  unused_.fill_in(parts.settings);
}

store::refusal server_settings::apply(const std::vector<setting>& given) {
  for (const setting& each : given) {
    if (store::refusal refused = apply_setting(parts_.settings, each)) return refused;
  }
  return use_log_level();
}

store::refusal server_settings::use_log_level() {
  parts_.log.set_threshold(*log_level_);
  return std::nullopt;
}

}  // namespace strandkv::app
