#pragma once

#include <cstddef>
#include <string_view>

namespace strandkv::store {

/// Where a snapshot goes. It is called on the snapshot lane, except for `backlog`. An exception fails the snapshot.
class byte_sink {
 public:
  virtual ~byte_sink() = default;

  virtual void append(std::string_view bytes) = 0;
  /// Replaces the first bytes, if it can, once it is known how old a version holds the data.
  virtual bool overwrite_start(std::string_view /*bytes*/) { return false; }
  virtual void commit() = 0;
  /// The last call, which does not throw. Without a `commit` before it, the snapshot failed or was cancelled.
  virtual void close() = 0;

  /// On the strand: the bytes that were appended but still take memory. The snapshot waits while there are many.
  virtual std::size_t backlog() const { return 0; }
};

}  // namespace strandkv::store
