#include "proto/output_buffer.hpp"

#include <algorithm>
#include <array>

namespace strandkv::proto {

void output_buffer::append(const shared_bytes& bytes) {
  // Below this, a further piece in a gathered write costs more than the copy.
  constexpr std::size_t smallest_shared = 1024;
  if (bytes.view().size() < smallest_shared) return copied_.append(bytes.view());
  splices_.push_back({.at = copied_.size(), .bytes = &bytes});
  spliced_bytes_ += bytes.view().size();
}

void output_buffer::insert(position where, std::string_view bytes) {
  copied_.insert(where.copied, bytes);
  for (splice& later : std::span{splices_}.subspan(where.splices)) later.at += bytes.size();
}

void output_buffer::truncate(position where) {
  copied_.truncate(where.copied);
  for (; splices_.size() > where.splices; splices_.pop_back()) spliced_bytes_ -= splices_.back().bytes->view().size();
}

std::size_t output_buffer::peek(std::span<std::string_view> pieces) const {
  std::size_t filled = 0;
  const auto add = [&](std::string_view piece) {
    if (!piece.empty() && filled < pieces.size()) pieces[filled++] = piece;
  };
  std::size_t copied = next_.copied;
  std::size_t skip = consumed_of_splice_;
  for (const splice& next : std::span{splices_}.subspan(next_.splices)) {
    if (filled == pieces.size()) break;
    add(copied_.view().substr(copied, next.at - copied));
    add(next.bytes->view().substr(std::exchange(skip, 0)));
    copied = next.at;
  }
  add(copied_.view().substr(copied));
  return filled;
}

void output_buffer::consume(std::size_t count) {
  consumed_ += count;
  if (empty()) return clear();
  while (next_.splices < splices_.size() && next_.copied + count >= splices_[next_.splices].at) {
    splice& next = splices_[next_.splices];
    count -= next.at - std::exchange(next_.copied, next.at);
    const std::size_t left = next.bytes->view().size() - consumed_of_splice_;
    if (count < left) {
      consumed_of_splice_ += count;
      return;
    }
    count -= left;
    next.bytes.reset();
    consumed_of_splice_ = 0;
    ++next_.splices;
  }
  next_.copied += count;
}

std::string output_buffer::take() {
  std::string bytes;
  bytes.reserve(size());
  for (std::array<std::string_view, 1> piece; peek(piece) > 0; consume(piece[0].size())) bytes += piece[0];
  return bytes;
}

void output_buffer::clear() {
  copied_.clear();
  splices_.clear();
  spliced_bytes_ = consumed_ = consumed_of_splice_ = 0;
  next_ = {};
}

}  // namespace strandkv::proto
