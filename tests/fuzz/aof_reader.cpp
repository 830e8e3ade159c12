// The reader ends on any bytes, and what it calls sound is sound when it stands alone.

#include <cstdint>
#include <cstdlib>
#include <string>

#include "store/persistence/aof/log_file.hpp"
#include "store/persistence/aof/log_reader.hpp"
#include "store/persistence/aof/manifest.hpp"
#include "tests/support/simulated_file_system.hpp"

namespace {

using namespace strandkv::store;

aof::log_ending read_log(const std::string& bytes, std::string& commands) {
  strandkv::test::simulated_file_system disk;
  disk.put("log", bytes);
  const std::unique_ptr<file> opened = disk.open("log", open_mode::read);
  aof::log_reader reader{*opened, 0};
  aof::command_cursor cursor;
  while (const std::optional<std::string_view> next = reader.next()) {
    commands += *next;
    for (cursor.reset(*next); cursor.next() == aof::command_cursor::outcome::command;) {
    }
  }
  return reader.ending();
}

void check_log(const std::string& bytes) {
  std::string commands;
  const aof::log_ending ending = read_log(bytes, commands);
  if (ending.offset > bytes.size()) std::abort();
  std::string again;
  const aof::log_ending repaired = read_log(bytes.substr(0, ending.offset), again);
  if (repaired.what != aof::log_ending::kind::clean || again != commands) std::abort();
}

/// A fuzzer does not find a checksum by itself.
std::string sound_start() {
  strandkv::test::simulated_file_system disk;
  disk.put("log", "");
  const std::shared_ptr<aof::log_file> log = aof::log_file::resume(disk, "log", /*salt=*/0);
  log->append({});
  log->append("*1\r\n$4\r\nPING\r\n");
  return disk.content("log");
}

void check_manifest(const std::string& bytes) {
  std::string text;
  try {
    text = aof::manifest::parse(bytes).text();
  } catch (const aof::damage_error&) {
    return;
  }
  if (aof::manifest::parse(text).text() != text) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input{reinterpret_cast<const char*>(data), size};
  check_log(input);
  check_log(sound_start() + input);
  check_manifest(input);
  return 0;
}
