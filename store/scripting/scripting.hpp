#pragma once

#include <memory>

namespace strandkv::store {

class library_store;
struct core;

/// EVAL, FCALL and the commands that manage their code. A build without scripting has none of them.
class scripting {
 public:
  explicit scripting(core& parts);
  ~scripting();

  /// Null in a build without scripting.
  library_store* libraries();
  /// For a server that stops: ends a suspended script so that none of its effects is logged or told.
  void abandon_script();

 private:
  class feature;
  std::unique_ptr<feature> feature_;
};

}  // namespace strandkv::store
