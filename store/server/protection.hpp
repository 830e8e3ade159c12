#pragma once

#include <cstdint>

#include "store/dispatch/session.hpp"
#include "store/settings/setting.hpp"

namespace strandkv::store {

/// What could be used to take over the machine is off until the settings allow it.
class protection {
 public:
  explicit protection(setting_registry& settings)
      : debug_{settings,
               {.name = "enable-debug-command",
                .summary = "Who may use DEBUG: `no`, `yes` or `local` clients.",
                .change = mutability::start_up},
               audience::nobody,
               {"no", "yes", "local"}},
        configs_{settings,
                 {.name = "enable-protected-configs",
                  .summary = "Who may change `dir` and file names while running: `no`, `yes` or `local` clients.",
                  .change = mutability::start_up},
                 audience::nobody,
                 {"no", "yes", "local"}} {}

  bool allows_debug(const session& client) const { return includes(*debug_, client); }
  bool allows_guarded_settings(const session& client) const { return includes(*configs_, client); }

 private:
  enum class audience : std::uint8_t { nobody, everybody, local };

  static bool includes(audience allowed, const session& client) {
    return allowed == audience::everybody || (allowed == audience::local && client.describe().is_local);
  }

  choice_setting<audience> debug_;
  choice_setting<audience> configs_;
};

}  // namespace strandkv::store
