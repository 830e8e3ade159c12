#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "store/keyspace/record.hpp"
#include "store/support/engine_host.hpp"

namespace strandkv::store {

/// Frees what is big on a worker, so that dropping it does not stall the strand.
class disposer {
 public:
  explicit disposer(engine_host& host) : host_{host} {}

  void dispose(record* dropped);
  /// `garbage` counts as `objects` in the statistics.
  void dispose(std::shared_ptr<void> garbage, std::size_t objects);

  std::size_t pending_objects() const { return pending_objects_; }
  std::uint64_t freed_objects() const { return freed_objects_; }
  void reset_statistics() { freed_objects_ = 0; }

 private:
  engine_host& host_;
  std::size_t pending_objects_ = 0;
  std::uint64_t freed_objects_ = 0;
};

}  // namespace strandkv::store
