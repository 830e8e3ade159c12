#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <boost/container/static_vector.hpp>

#include "store/keyspace/key_table.hpp"

namespace strandkv::store {

/// Finding a key takes two or more dependent trips to memory. This takes each trip for all the keys of a batch at
/// once, so that the waits overlap and the commands then find everything in the cache.
///
/// A trip's addresses are worked out first, and then asked for in a loop that does nothing else. A prefetch holds its
/// place in the processor's window until its page is translated, so those with other work between them hardly overlap.
class prefetcher {
 public:
  explicit prefetcher(key_table& table) : records_{table.records} {}

  bool full() const { return wanted_.size() == wanted_.capacity(); }
  /// `element` is what the command looks for inside the key's collection, if anything.
  void add(std::string_view key, std::string_view element) {
    const std::uint64_t hash = records_.hash_of(key);
    records_.prefetch_segment(hash);
    wanted_.push_back({.next = nullptr, .hash = hash, .address = key.data(), .element = element});
  }
  void finish();

 private:
  struct wanted_key {
    /// Where the next trip goes.
    const void* next;
    std::uint64_t hash;
    const char* address;
    std::string_view element;
  };
  using key_list = boost::container::static_vector<wanted_key, 256>;

  /// Keeps the keys that seem to exist, each with its record as `next`.
  void fetch_records();
  /// Asks for the first and the last of `size` bytes at each key's `next`.
  void take_trip(std::size_t size) const;
  /// Sets each `next` to `next_of(key)`, and drops the keys for which that is null.
  template <class Step>
  void advance(const Step& next_of);

  hash_table<record>& records_;
  key_list wanted_;
};

}  // namespace strandkv::store
