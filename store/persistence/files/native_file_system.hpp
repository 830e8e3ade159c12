#pragma once

#include <memory>

namespace strandkv::store {

class file_system;

inline std::shared_ptr<file_system> native_file_system() { return nullptr; }

}  // namespace strandkv::store
