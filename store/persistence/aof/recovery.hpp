#pragma once

// What starting the server and checking its files have in common. All of it throws `file_error`.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "store/persistence/aof/log_reader.hpp"

namespace strandkv::store::aof {

/// What an ending means in a log that goes on with the files at `later_paths`. A file is finished before the next one
/// gets any command, so an unfinished end that commands follow is damage.
log_ending judge_ending(file_system& files, log_ending ending, std::span<const std::string> later_paths);

/// `path` with `suffix`, and with a number if that name is taken.
std::string unused_path(file_system& files, const std::string& path, std::string_view suffix);
/// Copies a file from `offset` on to an `unused_path`, durably, and returns that.
std::string copy_aside(const std::shared_ptr<file_system>& files, const std::string& path, std::uint64_t offset,
                       std::string_view suffix);
void cut_file(file_system& files, const std::string& path, std::uint64_t size);

}  // namespace strandkv::store::aof
