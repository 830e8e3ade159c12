#include "store/types/list/list_chunk.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "proto/short_copy.hpp"
#include "store/support/allocation.hpp"

namespace strandkv::store {

list_chunk::list_chunk(std::size_t capacity)
    : bytes_{std::make_unique_for_overwrite<char[]>(allocated_size(capacity))}, capacity_{allocated_size(capacity)} {}

void list_chunk::swap(list_chunk& other) noexcept {
  bytes_.swap(other.bytes_);
  std::swap(capacity_, other.capacity_);
  std::swap(used_, other.used_);
  std::swap(front_room_, other.front_room_);
  std::swap(count_, other.count_);
}

std::size_t list_chunk::offset_of(std::size_t index) const {
  const bool from_front = index <= count_ / 2;
  const char* at = from_front ? begin() : end();
  for (std::size_t steps = from_front ? index : count_ - index; steps > 0; --steps) {
    at = from_front ? after(at) : before(at);
  }
  return static_cast<std::size_t>(at - begin());
}

void list_chunk::insert(std::size_t offset, std::string_view element) {
  const std::size_t size = packed_size(element);
  char* first = open_gap(offset, size);
  char* last = first + size - 1;
  write_varint(first, element.size());
  write_varint<-1>(last, element.size());
  proto::short_copy(first, element);
  ++count_;
}

void list_chunk::append(const list_chunk& other) { append(other.begin(), other.end(), other.count_); }

void list_chunk::append(const char* first, const char* last, std::size_t count) {
  if (count == 0) return;
  std::copy(first, last, open_gap(used_, static_cast<std::size_t>(last - first)));
  count_ += static_cast<std::uint32_t>(count);
}

char* list_chunk::open_gap(std::size_t offset, std::size_t size) {
  const std::size_t needed = used_ + size;
  if (offset == 0 && front_room_ >= size) {
    front_room_ -= static_cast<std::uint32_t>(size);
  } else {
    if (needed > capacity_) {
      list_chunk bigger{needed};
      bigger.append(*this);
      swap(bigger);
    }
    // All the room goes to the side that is growing.
    if (offset == 0) {
      const std::size_t room = std::min(capacity_ - needed, full_size);
      std::memmove(bytes_.get() + room + size, begin(), used_);
      front_room_ = static_cast<std::uint32_t>(room);
    } else {
      if (front_room_ + needed > capacity_) {
        std::memmove(bytes_.get(), begin(), used_);
        front_room_ = 0;
      }
      std::copy_backward(begin() + offset, end(), data() + needed);
    }
  }
  used_ = needed;
  return data() + offset;
}

void list_chunk::erase(std::size_t index, std::size_t count) {
  if (count == count_) {
    *this = {};
    return;
  }
  const std::size_t first = offset_of(index);
  const std::size_t last = offset_of(index + count);
  if (first == 0) {
    front_room_ += static_cast<std::uint32_t>(last);
  } else {
    std::copy(begin() + last, end(), data() + first);
  }
  used_ -= last - first;
  count_ -= static_cast<std::uint32_t>(count);
  release_spare_room();
}

std::size_t list_chunk::erase_equal(std::string_view element, std::size_t limit, list_end from) {
  std::size_t matches = 0;
  for (const char* at = begin(); at != end(); at = after(at)) matches += element_at(at) == element ? 1U : 0U;
  const std::size_t erased = std::min(matches, limit);
  if (erased == 0) return 0;

  const std::size_t first_erased = from == list_end::front ? 0 : matches - erased;
  std::size_t seen = 0;
  char* out = data();
  for (const char* at = begin(); at != end();) {
    const std::string_view candidate = element_at(at);
    const std::size_t size = packed_size(candidate);
    const bool equal = candidate == element;
    if (!equal || seen < first_erased || seen >= first_erased + erased) {
      std::memmove(out, at, size);
      out += size;
    }
    seen += equal ? 1U : 0U;
    at += size;
  }
  used_ = static_cast<std::size_t>(out - data());
  count_ -= static_cast<std::uint32_t>(erased);
  release_spare_room();
  return erased;
}

list_chunk list_chunk::split_off(std::size_t index) {
  list_chunk tail;
  tail.append(begin() + offset_of(index), end(), count_ - index);
  erase(index, count_ - index);
  return tail;
}

void list_chunk::release_spare_room() {
  constexpr std::size_t worth_releasing = 256;
  if (capacity_ > worth_releasing && used_ < capacity_ / 4) *this = list_chunk{*this};
}

}  // namespace strandkv::store
