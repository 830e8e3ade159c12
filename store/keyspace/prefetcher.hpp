#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "store/keyspace/database.hpp"

namespace strandkv::store {

/// Finding a key takes two or more dependent trips to memory. This starts each trip well before its result is needed,
/// so that the waits of a batch overlap each other and other work, and the commands find everything in the cache.
///
/// Buckets are fetched while the batch is parsed. Strings are fetched a few keys ahead of the running command.
/// Collections take more trips, so each of those is made for all their keys at once, before the batch runs.
class prefetcher {
 public:
  void begin(database& source);

  bool full() const { return keys_.size() + collections_.size() >= most_keys; }
  void add_key(std::string_view key) { keys_.push_back(start(key)); }
  /// `element` is what the command looks for inside the collection, if anything.
  void add_collection(std::string_view key, std::string_view element) {
    collections_.push_back({.hash = start(key), .element = element});
  }
  /// How many calls of `add_key` there were.
  std::size_t key_count() const { return keys_.size(); }

  void fetch_collections();
  /// The first `needed` keys are about to be used.
  void stay_ahead_of(std::size_t needed);

 private:
  static constexpr std::size_t most_keys = 1024;

  struct wanted_collection {
    std::uint64_t hash;
    std::string_view element;
    const record* found = nullptr;
  };

  /// Asked anew each time, as a command of the batch may replace the table.
  hash_table<record>& records() const { return source_->shared_table()->records; }
  std::uint64_t start(std::string_view key) const {
    const std::uint64_t hash = records().hash_of(key);
    records().prefetch_bucket(hash);
    return hash;
  }
  const record* fetch_record(std::uint64_t hash) const;

  database* source_ = nullptr;
  std::vector<std::uint64_t> keys_;
  std::size_t records_fetched_ = 0;
  std::size_t values_fetched_ = 0;
  std::vector<wanted_collection> collections_;
};

}  // namespace strandkv::store
