#pragma once

#include <cstddef>

#include "store/keyspace/record.hpp"
#include "store/table/hash_table.hpp"

namespace strandkv::store {

/// A running snapshot, as the keyspace sees it.
class record_saver {
 public:
  virtual ~record_saver() = default;
  /// The record is about to be changed or removed, and does not have its table's mark.
  virtual void save_before_change(record& unsaved) = 0;
};

/// The contents of a database. SWAPDB and FLUSHDB move whole tables, so a snapshot that holds on to the tables that it
/// began with is not disturbed by them.
struct key_table {
  hash_table<record> records;
  std::size_t record_bytes = 0;
  std::size_t keys_with_deadline = 0;
  std::size_t keys_with_field_deadlines = 0;

  /// New records get this mark. A snapshot flips it, and gives it to each older record once that is saved.
  bool snapshot_mark = false;
  record_saver* snapshot = nullptr;

  std::size_t heap_bytes() const { return records.heap_bytes() + record_bytes; }
};

}  // namespace strandkv::store
