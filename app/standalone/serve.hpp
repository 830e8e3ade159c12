#pragma once

#include <vector>

#include <strandkv/options.hpp>

namespace strandkv::app {

/// Runs a server as this process's one job, until it is stopped. Throws `std::exception` if it fails.
void serve(std::vector<setting> settings);

}  // namespace strandkv::app
