#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include "store/platform/cpu.hpp"
#include "store/support/clock.hpp"

namespace strandkv::store {

/// Seven entries in one cache line. A byte of each one's hash, its tag, rules out nearly all of them unread.
struct alignas(platform::cache_line) table_bucket {
  static constexpr std::size_t slots = 7;
  static constexpr unsigned overflow_shift = 56;

  /// A set of slots: the top bit of each one's byte.
  struct slot_set {
    std::uint64_t bits;

    explicit operator bool() const { return bits != 0; }
    std::size_t first() const { return static_cast<std::size_t>(std::countr_zero(bits)) / 8; }
    void drop_first() { bits &= bits - 1; }
  };

  static std::uint64_t tag_of(std::uint64_t hash) { return (hash & 0xffU) == 0 ? 1 : hash & 0xffU; }

  /// Compares all seven tags at once.
  slot_set with_tag(std::uint64_t tag) const {
    constexpr std::uint64_t low_bits = 0x7f7f7f7f7f7f7f7f;
    const std::uint64_t difference = control ^ (tag * 0x0101010101010101);
    return {~(((difference & low_bits) + low_bits) | difference) & 0x0080808080808080};
  }
  /// The first entry with this hash's tag, or null.
  void* likely_entry(std::uint64_t hash) const {
    slot_set matches = with_tag(tag_of(hash));
    return matches ? entries[matches.first()] : nullptr;
  }
  slot_set free_slots() const { return with_tag(0); }
  /// How many entries found this bucket full and lie in a later one. While none did, a search ends here.
  std::uint64_t overflow() const { return control >> overflow_shift; }

  /// A tag per slot, zero if it is free, and the overflow count in the top byte.
  std::uint64_t control = 0;
  std::array<void*, slots> entries{};
};

/// A small open-addressed table for the hashes that start with one prefix. It never grows: its table replaces it.
///
/// The top 32 bits of a hash are its position. A bucket is home to one run of positions, in order, so a position
/// means the same place in the order of keys whatever the size of the table.
class alignas(platform::cache_line) table_segment {
 public:
  /// Buckets are allocated in blocks of one size, so what a rebuilt segment frees fits the next one.
  static constexpr std::size_t block_buckets = 16;
  /// With no more blocks than this, all that a search reads of the segment itself is in its first cache line.
  static constexpr std::size_t most_buckets = 7 * block_buckets;

  struct place {
    std::size_t bucket;
    std::size_t slot;
  };

  /// The segment is for positions whose top `depth` bits are those of `first_position`.
  table_segment(std::uint64_t first_position, unsigned depth, std::size_t bucket_count);

  static std::uint64_t position_of(std::uint64_t hash) { return hash >> 32U; }
  unsigned depth() const { return depth_; }
  std::uint64_t first_position() const { return first_position_; }
  std::uint64_t end_position() const { return first_position_ + (std::uint64_t{1} << (32 - depth_)); }
  /// The first position that is at home in `bucket` or a later one.
  std::uint64_t first_position_of(std::size_t bucket) const;
  std::size_t home_of(std::uint64_t position) const {
    return (std::uint64_t{static_cast<std::uint32_t>(position << depth_)} * bucket_count_) >> 32U;
  }
  std::size_t after(std::size_t bucket) const { return bucket + 1 == bucket_count_ ? 0 : bucket + 1; }

  std::size_t size() const { return size_; }
  std::size_t bucket_count() const { return bucket_count_; }
  std::size_t slot_count() const { return std::size_t{bucket_count_} * table_bucket::slots; }
  /// By how many buckets its entries lie past their homes, in all.
  std::size_t displacement() const { return displacement_; }
  std::size_t heap_bytes() const;
  const table_bucket& bucket(std::size_t index) const { return blocks_[index / block_buckets][index % block_buckets]; }

  /// The first entry with this hash's tag for which `wanted(entry, place)` is true.
  template <class Predicate>
  void* find(std::uint64_t hash, const Predicate& wanted) const {
    const std::size_t home = home_of(position_of(hash));
    std::size_t index = home;
    do {
      const table_bucket& here = bucket(index);
      for (auto slots = here.with_tag(table_bucket::tag_of(hash)); slots; slots.drop_first()) {
        void* const entry = here.entries[slots.first()];
        if (wanted(entry, place{index, slots.first()})) return entry;
      }
      if (here.overflow() == 0) break;
      index = after(index);
    } while (index != home);
    return nullptr;
  }

  /// `entry` must be here.
  place place_of(std::uint64_t hash, const void* entry) const;
  /// There must be a free slot. Returns the bucket.
  std::size_t insert(std::uint64_t hash, void* entry);
  void replace(place where, void* entry) { writable(where.bucket).entries[where.slot] = entry; }
  void erase(std::uint64_t hash, place where);
  /// The segment is then fit only for more of this, and to be destroyed.
  const table_bucket& take_last_bucket() { return bucket(--bucket_count_); }

  /// No entry of the bucket, or of the segment, is due before its bound. A bound may be too early, but never too late.
  bool has_deadlines() const { return bounds_ != nullptr; }
  unix_ms bound() const { return bound_; }
  unix_ms bound(std::size_t bucket) const { return bounds_[bucket]; }
  void lower_bound_to(std::size_t bucket, unix_ms deadline);
  void set_bound(std::size_t bucket, unix_ms deadline) { bounds_[bucket] = deadline; }
  /// Works out the segment's bound again, after `set_bound`.
  void update_bound();

 private:
  friend void intrusive_ptr_add_ref(table_segment* self) { ++self->directory_entries_; }
  friend void intrusive_ptr_release(table_segment* self) {
    if (--self->directory_entries_ == 0) delete self;
  }

  table_bucket& writable(std::size_t index) { return blocks_[index / block_buckets][index % block_buckets]; }

  std::uint32_t bucket_count_;
  std::uint32_t depth_;
  std::array<std::unique_ptr<table_bucket[]>, most_buckets / block_buckets> blocks_;
  std::uint32_t size_ = 0;
  std::uint32_t displacement_ = 0;
  std::uint32_t directory_entries_ = 0;
  std::uint64_t first_position_;
  std::unique_ptr<unix_ms[]> bounds_;
  unix_ms bound_ = never;
};

}  // namespace strandkv::store
