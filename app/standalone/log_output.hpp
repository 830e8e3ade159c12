#pragma once

#include <string>

#include <strandkv/options.hpp>

namespace strandkv::app {

/// Writes lines in Redis's format to a file, or to standard output if `path` is empty.
/// Throws `std::exception` if the file cannot be opened.
decltype(options::log) open_log(const std::string& path);

}  // namespace strandkv::app
