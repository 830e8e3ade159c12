#include "store/types/list/chunk_sequence.hpp"

#include <utility>

namespace strandkv::store {

chunk_sequence::chunk_sequence(const chunk_sequence& other) : only_{other[0]} {
  for (std::size_t index = 1; index < other.size(); ++index) insert(index, other[index]);
}

void chunk_sequence::insert(std::size_t index, list_chunk chunk) {
  if (!many_) {
    many_ = std::make_unique<directory>();
    many_->count(only_);
    many_->chunks.push_back(std::exchange(only_, {}));
  }
  many_->count(chunk);
  many_->chunks.insert(many_->chunks.begin() + static_cast<std::ptrdiff_t>(index), std::move(chunk));
}

void chunk_sequence::erase(std::size_t first, std::size_t last) {
  if (first == last) return;
  if (!many_) {
    only_ = {};
    return;
  }
  std::deque<list_chunk>& chunks = many_->chunks;
  for (std::size_t index = first; index < last; ++index) many_->discount(chunks[index]);
  chunks.erase(chunks.begin() + static_cast<std::ptrdiff_t>(first), chunks.begin() + static_cast<std::ptrdiff_t>(last));
  if (chunks.size() > 1) return;
  if (!chunks.empty()) only_ = std::move(chunks.front());
  many_.reset();
}

void chunk_sequence::compact(std::size_t first, std::size_t last) {
  if (!many_) return;
  std::deque<list_chunk>& chunks = many_->chunks;
  std::size_t kept = first;
  for (std::size_t index = first; index < last; ++index) {
    list_chunk& chunk = chunks[index];
    if (chunk.count() == 0) continue;
    if (kept > first && chunks[kept - 1].takes(chunk.used())) {
      edit(kept - 1, [&](list_chunk& previous) { previous.append(chunk); });
      edit(index, [](list_chunk& joined) { joined = {}; });
    } else {
      std::swap(chunks[kept++], chunk);
    }
  }
  erase(kept, last);
}

}  // namespace strandkv::store
