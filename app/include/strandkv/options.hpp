#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <strandkv/clock.hpp>
#include <strandkv/command.hpp>

namespace strandkv {

/// One line of a redis.conf, such as `{"appendfsync", "always"}`. docs/settings.md lists the names.
struct setting {
  std::string name;
  /// A list has spaces between its words.
  std::string value;
  /// Where it was written, such as "redis.conf, line 12". A message about a mistake starts with this.
  std::string origin{};
  /// How many words `value` was written as. Only a list may have more or fewer than one.
  std::size_t words = 1;
  /// It came from `options::settings_file` or a file that this includes, so CONFIG REWRITE need not add it there.
  bool from_file = false;
};

struct named_value {
  std::string name;
  std::string value;
};

enum class log_level : std::uint8_t { debug, verbose, notice, warning };

/// The defaults give a server that opens no port, writes no file and logs nothing.
///
/// The callbacks run one at a time on the server's executor, and never once its destructor has returned.
/// They must not throw or block.
struct options {
  /// The TCP port, on loopback unless the `bind` setting says otherwise. With 0 the system chooses one, and `on_ready`
  /// and `server::port` tell which. The `port` setting overrides this.
  std::optional<std::uint16_t> port{};
  /// An existing folder for the data files. With one, the append-only file is on unless the settings turn it off.
  std::optional<std::filesystem::path> folder{};
  /// Applied in order, so a later one overrides an earlier one.
  std::vector<setting> settings{};
  /// The file that CONFIG REWRITE updates. The server takes no settings from it.
  std::optional<std::filesystem::path> settings_file{};
  /// Where the relative paths of that file's `include` lines start, if not in the working folder.
  std::filesystem::path include_folder{};
  /// Settings that the host honours itself, for CONFIG GET to show. No part of the server may have their names.
  std::vector<named_value> host_settings{};
  /// Further lines for the server section of INFO.
  std::vector<named_value> host_info{};
  /// The host's own commands. Their handlers are callbacks like those below, but may throw.
  std::vector<command> commands{};
  /// Without one, the server reads the system's clock.
  std::shared_ptr<const time_source> clock{};
  /// Gets each line at or above the `loglevel` setting, with control characters escaped and no line end.
  std::function<void(log_level level, std::string_view line)> log{};
  /// Called once, when the server listens and has loaded its data. `port` is 0 if it has no TCP port.
  std::function<void(std::uint16_t port)> on_ready{};
  /// Called with true once the data is shrinking much, and with false once that has ended and any packing of the keys
  /// that are left is done, so that the host can have its allocator return free pages.
  std::function<void(bool begins)> on_packing{};
};

}  // namespace strandkv
