#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "store/keyspace/key_table.hpp"
#include "store/support/engine_host.hpp"
#include "store/support/scheduler.hpp"

namespace strandkv::store {

class keyspace;

/// Frees what is big in the background, so that dropping it does not stall the strand.
///
/// A few big blocks go to a worker. Many small ones are freed on the strand, in slices: an allocator hands the blocks
/// that another thread frees back to their owner, which then walks them all at once.
class disposer {
 public:
  disposer(const keyspace& keys, engine_host& host, scheduler& schedule)
      : keys_{keys}, host_{host}, schedule_{schedule} {}
  disposer(const disposer&) = delete;
  disposer& operator=(const disposer&) = delete;
  ~disposer();

  void dispose(record* dropped);
  /// It counts as `objects` in the statistics. A table that has other owners is left to the last of them.
  void dispose(std::shared_ptr<key_table> dropped, std::size_t objects);
  /// For a client's buffer. Only a huge one goes to the worker.
  void dispose(proto::byte_buffer dropped);

  /// What is left of small strings.
  spare_blocks& spare() { return spare_; }

  std::size_t pending_objects() const { return pending_objects_; }
  std::uint64_t freed_objects() const { return freed_objects_; }
  void reset_statistics() { freed_objects_ = 0; }

 private:
  /// A table or one record.
  struct waiting {
    std::shared_ptr<key_table> table{};
    /// The record, or those that were last taken from the table.
    std::vector<record*> records{};
    std::size_t bytes = 0;
    std::size_t objects = 0;
  };

  void enqueue(waiting garbage);
  bool free_slice(const time_slice& slice);
  /// Frees a little, and returns whether more is left.
  bool free_some(waiting& garbage);
  void free_on_worker(record* dropped, std::size_t objects);
  void count_as_freed(std::size_t objects);

  const keyspace& keys_;
  engine_host& host_;
  scheduler& schedule_;
  spare_blocks spare_;
  std::deque<waiting> backlog_;
  std::size_t backlog_bytes_ = 0;
  std::size_t most_backlog_bytes_ = 0;
  std::size_t pending_objects_ = 0;
  std::uint64_t freed_objects_ = 0;
};

}  // namespace strandkv::store
