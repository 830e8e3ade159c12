#pragma once

#include <deque>
#include <optional>

#include <strandkv/options.hpp>

#include "app/settings/file_rewriter.hpp"
#include "store/core.hpp"
#include "store/settings/unused_settings.hpp"

namespace strandkv::app {

/// Completes the settings of an engine whose other parts, and the reactor's, have all declared theirs.
class server_settings {
 public:
  server_settings(store::core& parts, const options& chosen);

  /// Before the start. Stops at the first mistake.
  store::refusal apply();

  const store::unused_settings& unused() const { return unused_; }

 private:
  store::refusal use_log_level();

  store::core& parts_;
  const options& chosen_;
  std::deque<store::text_setting> shown_for_host_;
  store::choice_setting<store::log_level> log_level_{
      parts_.settings,
      {.name = "loglevel", .summary = "The lowest level that is logged."},
      store::log_level::notice,
      {"debug", "verbose", "notice", "warning", "nothing"}};
  store::unused_settings unused_;
  std::optional<file_rewriter> rewriter_;
};

}  // namespace strandkv::app
