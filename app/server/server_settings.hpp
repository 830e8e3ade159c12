#pragma once

#include <deque>
#include <vector>

#include <strandkv/options.hpp>

#include "store/core.hpp"
#include "store/settings/unused_settings.hpp"

namespace strandkv::app {

/// Completes the settings of an engine whose other parts, and the reactor's, have all declared theirs.
class server_settings {
 public:
  server_settings(store::core& parts, std::vector<host_setting> of_host);

  /// Before the start. Stops at the first mistake.
  store::refusal apply(const std::vector<setting>& given);

  const store::unused_settings& unused() const { return unused_; }

 private:
  store::refusal use_log_level();

  store::core& parts_;
  std::vector<host_setting> of_host_;
  std::deque<store::text_setting> shown_for_host_;
  store::choice_setting<store::log_level> log_level_{
      parts_.settings,
      {.name = "loglevel", .summary = "The lowest level that is logged."},
      store::log_level::notice,
      {"debug", "verbose", "notice", "warning", "nothing"}};
  store::unused_settings unused_;
};

}  // namespace strandkv::app
