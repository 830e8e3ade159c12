#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace strandkv::store::platform {

struct cpu_seconds {
  double user = 0;
  double system = 0;
};

// These are of the whole process, so with the host's share when the server is embedded.
std::int64_t process_id();
cpu_seconds cpu_time();
std::uint64_t resident_bytes();

std::uint64_t physical_memory_bytes();
std::string operating_system();
/// What Asio waits on here.
std::string_view multiplexing_api();

}  // namespace strandkv::store::platform
