#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/keyspace/keyspace.hpp"

namespace strandkv::store {

enum class eviction_order : std::uint8_t { least_recent, least_frequent, random, soonest_deadline };

/// Chooses the keys to evict. It sweeps the tables a few hundred keys at a time, which is cheaper per key than
/// sampling them one by one and looks at each in turn, and keeps the worst of each sweep.
class victim_picker {
 public:
  struct victim {
    std::size_t database;
    std::string key;
    /// A key that was used since it was chosen is spared.
    std::uint16_t access_stamp;
  };

  explicit victim_picker(keyspace& keys) : keys_{keys} {}

  void set_policy(eviction_order order, bool only_with_deadline, std::size_t keys_per_victim);
  /// Nothing if no key may be evicted.
  std::optional<victim> next();

 private:
  struct candidate {
    std::int64_t badness;
    std::size_t database;
    const record* key;
  };

  std::size_t eligible_in(const database& each) const;
  bool choose_more();
  void sweep(database& swept, std::size_t count);
  void take_soonest(database& swept);
  void consider(const database& owner, const record& key);

  keyspace& keys_;
  eviction_order order_ = eviction_order::least_recent;
  bool only_with_deadline_ = false;
  std::size_t keys_per_victim_ = 1;
  std::vector<std::uint64_t> cursors_;
  std::vector<candidate> candidates_;
  /// The worst last.
  std::vector<victim> chosen_;
};

}  // namespace strandkv::store
