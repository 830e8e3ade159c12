#pragma once

#include <cstdint>

#include "store/dispatch/dispatcher.hpp"

namespace strandkv::store {

struct core;

/// CLIENT PAUSE. While it lasts the data stands still: nothing expires or is evicted either.
class client_pause final : private command_gate {
 public:
  enum class scope : std::uint8_t { none, writes, all };

  explicit client_pause(core& parts);

  /// A pause that is under way only ever gets wider or longer.
  void begin(scope held, unix_ms until);
  void end();

 private:
  verdict check(const call& incoming) override;

  dispatcher& calls_;
  keyspace& keys_;
  scope held_ = scope::none;
  unix_ms until_ = 0;
};

}  // namespace strandkv::store
