#include "store/platform/process.hpp"

#ifdef _WIN32
#include <windows.h>
// It needs windows.h first.
#include <psapi.h>
#else
#include <fstream>

#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>
#endif
#ifdef __APPLE__
#include <mach/mach.h>
#endif

namespace strandkv::store::platform {

#ifdef _WIN32

std::int64_t process_id() { return GetCurrentProcessId(); }

cpu_seconds cpu_time() {
  FILETIME created{};
  FILETIME exited{};
  FILETIME kernel{};
  FILETIME user{};
  GetProcessTimes(GetCurrentProcess(), &created, &exited, &kernel, &user);
  const auto seconds = [](FILETIME time) { return (time.dwHighDateTime * 0x1p32 + time.dwLowDateTime) / 1e7; };
  return {.user = seconds(user), .system = seconds(kernel)};
}

std::uint64_t resident_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof(counters));
  return counters.WorkingSetSize;
}

std::uint64_t physical_memory_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof(status);
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

std::string operating_system() { return "Windows"; }

std::string_view multiplexing_api() { return "iocp"; }

#else

std::int64_t process_id() { return getpid(); }

cpu_seconds cpu_time() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return {.user = seconds(usage.ru_utime), .system = seconds(usage.ru_stime)};
}

std::uint64_t physical_memory_bytes() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

std::string operating_system() {
  utsname names{};
  uname(&names);
  return std::string{names.sysname} + ' ' + names.release + ' ' + names.machine;
}

#ifdef __APPLE__

std::uint64_t resident_bytes() {
  mach_task_basic_info info{};
  mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
  task_info(mach_task_self(), MACH_TASK_BASIC_INFO, reinterpret_cast<task_info_t>(&info), &count);
  return info.resident_size;
}

std::string_view multiplexing_api() { return "kqueue"; }

#else

std::uint64_t resident_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream{"/proc/self/statm"} >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::string_view multiplexing_api() { return "epoll"; }

#endif
#endif

}  // namespace strandkv::store::platform
