#include "store/support/random.hpp"

#include <random>

#include "store/platform/cpu.hpp"

namespace strandkv::store {

std::uint64_t fresh_seed() {
  // Asking the system takes microseconds, too long for every new table.
  static const std::uint64_t secret = [] {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>{}(device);
  }();
  return random_source{secret + platform::ticks()}();
}

}  // namespace strandkv::store
