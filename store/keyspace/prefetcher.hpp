#pragma once

#include <cstdint>
#include <string_view>

#include <boost/container/static_vector.hpp>

#include "store/keyspace/key_table.hpp"

namespace strandkv::store {

/// Finding a key takes two or more dependent trips to memory. This takes each trip for all the keys of a batch at
/// once, so that the waits overlap and the commands then find everything in the cache.
class prefetcher {
 public:
  explicit prefetcher(const key_table& table) : records_{table.records} {}

  bool full() const { return wanted_.size() == wanted_.capacity(); }
  /// `element` is what the command looks for inside the key's collection, if anything.
  void add(std::string_view key, std::string_view element) {
    const std::uint64_t hash = records_.hash_of(key);
    records_.prefetch_bucket(hash);
    wanted_.push_back({.hash = hash, .element = element});
  }
  void finish();

 private:
  struct wanted_key {
    std::uint64_t hash;
    std::string_view element;
    const record* found = nullptr;
  };

  const hash_table<record>& records_;
  boost::container::static_vector<wanted_key, 256> wanted_;
};

}  // namespace strandkv::store
