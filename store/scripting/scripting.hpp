#pragma once

namespace strandkv::store {

class library_store;
struct core;

class scripting {
 public:
  explicit scripting(core& parts);
  /// Null in a build without scripting.
  library_store* libraries() { return nullptr; }
};

}  // namespace strandkv::store
