#pragma once

#include <memory>

namespace strandkv::store {

class file_system;

/// The operating system's files. Defined in store/platform.
std::shared_ptr<file_system> native_file_system();

}  // namespace strandkv::store
