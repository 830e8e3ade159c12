#include "store/keyspace/disposer.hpp"

#include <utility>

namespace strandkv::store {
namespace {

/// Handing over costs a few microseconds, so it pays only for what takes longer than that to free.
bool is_slow_to_free(const record& dropped) {
  constexpr std::size_t big_string = std::size_t{1024} * 1024;
  constexpr std::size_t big_collection = std::size_t{16} * 1024;
  if (dropped.type() == value_type::string) return dropped.shared() != nullptr && dropped.text().size() >= big_string;
  return dropped.items().heap_bytes() >= big_collection;
}

}  // namespace

void disposer::dispose(record* dropped) {
  if (is_slow_to_free(*dropped)) return dispose(std::shared_ptr<record>{dropped, record::destroy}, 1);
  record::destroy(dropped);
}

void disposer::dispose(std::shared_ptr<void> garbage, std::size_t objects) {
  pending_objects_ += objects;
  host_.run_in_background(
      worker_lane::cleanup, [garbage = std::move(garbage)]() mutable { garbage.reset(); },
      [this, objects] {
        pending_objects_ -= objects;
        freed_objects_ += objects;
      });
}

}  // namespace strandkv::store
