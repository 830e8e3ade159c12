#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "store/types/stream/entry_chunk.hpp"

namespace strandkv::store {

/// When a chunk is full. Zero means no limit, so `{0, 0}` continues the last chunk, and `{1, 0}` starts a new one.
struct chunk_limits {
  std::size_t entries = 100;
  std::size_t bytes = 4096;
};

/// A stream's entries, in the order of their IDs. No chunk is empty.
class entry_log {
  /// By the ID of the first entry that each ever had.
  using chunk_map = std::map<stream_id, entry_chunk>;

 public:
  /// Any change makes it invalid. A walk is resumed with `lower_bound`.
  class iterator {
   public:
    stream_entry operator*() const { return chunk().entry_at(offset_); }
    stream_id id() const { return chunk().id_at(offset_); }
    const entry_chunk& chunk() const { return chunk_->second; }
    bool starts_chunk() const { return offset_ == chunk().begin(); }

    iterator& operator++() {
      offset_ = chunk().after(offset_);
      leave_finished_chunk();
      return *this;
    }
    iterator& operator--() {
      if (chunk_ == chunks_->end() || starts_chunk()) offset_ = (--chunk_)->second.end();
      offset_ = chunk().before(offset_);
      return *this;
    }
    bool operator==(const iterator& other) const { return offset_ == other.offset_ && chunk_ == other.chunk_; }

   private:
    friend class entry_log;

    iterator(const chunk_map& chunks, chunk_map::const_iterator chunk)
        : chunks_{&chunks}, chunk_{chunk}, offset_{chunk == chunks.end() ? 0 : chunk->second.begin()} {}
    void leave_finished_chunk() {
      if (offset_ == chunk().end()) *this = {*chunks_, ++chunk_};
    }

    const chunk_map* chunks_;
    chunk_map::const_iterator chunk_;
    std::size_t offset_;
  };

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::size_t chunk_count() const { return chunks_.size(); }
  std::size_t heap_bytes() const;

  iterator begin() const { return {chunks_, chunks_.begin()}; }
  iterator end() const { return {chunks_, chunks_.end()}; }
  iterator lower_bound(stream_id id) const;
  iterator upper_bound(stream_id id) const;
  std::optional<stream_entry> find(stream_id id) const;

  /// `id` must be above that of every entry.
  void append(stream_id id, field_list fields, const chunk_limits& limits = {});
  /// Returns the entry that followed.
  iterator erase(iterator entry);
  bool erase(stream_id id);
  void erase_first_chunk() { erase_chunk(chunks_.begin()); }

 private:
  chunk_map::const_iterator erase_chunk(chunk_map::const_iterator chunk);

  chunk_map chunks_;
  std::size_t size_ = 0;
  std::size_t chunk_bytes_ = 0;
};

}  // namespace strandkv::store
