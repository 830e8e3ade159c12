#pragma once

#include <memory>

#include <strandkv/clock.hpp>

#include "store/support/clock.hpp"

namespace strandkv::app {

/// The host's clock as the engine reads one, or the system's if `source` is null.
std::shared_ptr<const store::clock> engine_clock(std::shared_ptr<const time_source> source);

}  // namespace strandkv::app
