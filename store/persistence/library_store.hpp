#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "store/settings/setting.hpp"

namespace strandkv::store {

/// The libraries of FUNCTION LOAD, as persistence sees them.
class library_store {
 public:
  virtual ~library_store() = default;

  virtual std::vector<std::string> sources() const = 0;
  /// Replaces a library of the same name.
  virtual refusal restore(std::string_view source) = 0;
  virtual void clear() = 0;
};

}  // namespace strandkv::store
