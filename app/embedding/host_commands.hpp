#pragma once

#include <strandkv/command.hpp>

#include "app/server/host_link.hpp"
#include "store/core.hpp"

namespace strandkv::app {

/// Puts the name in lower case and adds the command to the table. `declared` and `host` must outlive its calls.
store::refusal add_host_command(store::core& parts, const host_link& host, command& declared);

}  // namespace strandkv::app
