#include "store/types/stream/entry_log.hpp"

#include <algorithm>
#include <iterator>

#include "store/support/allocation.hpp"
#include "store/types/stream/heap_sizes.hpp"

namespace strandkv::store {
namespace {

bool is_full(const entry_chunk& chunk, field_list fields, const chunk_limits& limits) {
  if (limits.entries > 0 && chunk.appended() >= limits.entries) return true;
  // Erring on the high side keeps a full chunk from spilling into the allocator's next size.
  constexpr std::size_t entry_overhead = 12;
  std::size_t bytes = chunk.end() + entry_overhead;
  for (const std::string_view word : fields) bytes += word.size() + 1;
  return limits.bytes > 0 && bytes >= limits.bytes;
}

}  // namespace

std::size_t entry_log::heap_bytes() const { return chunk_bytes_ + chunks_.size() * tree_node_bytes<chunk_map>; }

entry_log::iterator entry_log::lower_bound(stream_id id) const {
  auto chunk = chunks_.upper_bound(id);
  if (chunk == chunks_.begin()) return begin();
  iterator found{chunks_, --chunk};
  found.offset_ = chunk->second.lower_bound(id);
  found.leave_finished_chunk();
  return found;
}

entry_log::iterator entry_log::upper_bound(stream_id id) const {
  const std::optional<stream_id> next = id.next();
  return next ? lower_bound(*next) : end();
}

std::optional<stream_entry> entry_log::find(stream_id id) const {
  const iterator found = lower_bound(id);
  if (found == end() || found.id() != id) return std::nullopt;
  return *found;
}

void entry_log::append(stream_id id, field_list fields, const chunk_limits& limits) {
  ++size_;
  std::size_t expected_bytes = 0;
  if (!chunks_.empty()) {
    entry_chunk& last = chunks_.rbegin()->second;
    const bool full = is_full(last, fields, limits);
    chunk_bytes_ -= last.heap_bytes();
    if (full) {
      last.release_spare_room();
    } else {
      last.append(id, fields);
    }
    chunk_bytes_ += last.heap_bytes();
    if (!full) return;
    expected_bytes = std::min(last.end(), chunk_limits{}.bytes);
  }
  chunk_bytes_ += chunks_.try_emplace(chunks_.end(), id, id, fields, expected_bytes)->second.heap_bytes();
}

entry_log::iterator entry_log::erase(iterator entry) {
  if (entry.chunk().count() == 1) return {chunks_, erase_chunk(entry.chunk_)};
  // Erasing an empty range turns a constant iterator into a mutable one.
  entry_chunk& chunk = chunks_.erase(entry.chunk_, entry.chunk_)->second;
  --size_;
  chunk_bytes_ -= chunk.heap_bytes();
  entry.offset_ = chunk.erase(entry.offset_);
  chunk_bytes_ += chunk.heap_bytes();
  entry.leave_finished_chunk();
  return entry;
}

bool entry_log::erase(stream_id id) {
  const iterator found = lower_bound(id);
  if (found == end() || found.id() != id) return false;
  erase(found);
  return true;
}

entry_log::chunk_map::const_iterator entry_log::erase_chunk(chunk_map::const_iterator chunk) {
  size_ -= chunk->second.count();
  chunk_bytes_ -= chunk->second.heap_bytes();
  return chunks_.erase(chunk);
}

}  // namespace strandkv::store
