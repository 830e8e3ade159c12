#pragma once

#include <memory>

namespace strandkv::store {

class file_system;
struct core;

class data_folder {
 public:
  data_folder(core& /*parts*/, const std::shared_ptr<file_system>& /*files*/) {}
};

}  // namespace strandkv::store
