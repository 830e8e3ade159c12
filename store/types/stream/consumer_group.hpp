#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <boost/intrusive/set.hpp>

#include "store/support/clock.hpp"
#include "store/types/stream/stream_id.hpp"

namespace strandkv::store {

struct stream_consumer;

namespace pending_index {
struct by_id;
struct by_age;
struct by_owner;
template <class Index>
using hook = boost::intrusive::set_base_hook<boost::intrusive::tag<Index>, boost::intrusive::optimize_size<true>,
                                             boost::intrusive::link_mode<boost::intrusive::normal_link>>;
}  // namespace pending_index

/// An entry that was delivered and not acknowledged. One allocation is a node of all three indices.
struct pending_entry : pending_index::hook<pending_index::by_id>,
                       pending_index::hook<pending_index::by_age>,
                       pending_index::hook<pending_index::by_owner> {
  /// Empty if it has no owner.
  std::string_view owner_name() const;

  stream_id id;
  /// Null once it was released by XNACK.
  stream_consumer* owner = nullptr;
  unix_ms delivered_at = 0;
  std::uint64_t deliveries = 0;
};

namespace pending_index {
struct id_of {
  using type = stream_id;
  const stream_id& operator()(const pending_entry& entry) const { return entry.id; }
};
struct is_older {
  bool operator()(const pending_entry& left, const pending_entry& right) const {
    return right.owner != nullptr && (left.owner == nullptr || left.delivered_at < right.delivered_at);
  }
};
template <class Index>
using id_set = boost::intrusive::set<pending_entry, boost::intrusive::base_hook<hook<Index>>,
                                     boost::intrusive::key_of_value<id_of>>;
using age_set = boost::intrusive::multiset<pending_entry, boost::intrusive::base_hook<hook<by_age>>,
                                           boost::intrusive::compare<is_older>>;
}  // namespace pending_index

struct stream_consumer {
  static constexpr unix_ms never_active = -1;

  std::string_view name;
  /// When it last asked for entries, and when it last got some.
  unix_ms seen_at = 0;
  unix_ms active_at = never_active;
  /// By ID. Only the group changes it.
  pending_index::id_set<pending_index::by_owner> pending;
};

inline std::string_view pending_entry::owner_name() const { return owner != nullptr ? owner->name : ""; }

/// Consumers that share the entries of a stream. Every operation on a pending entry takes logarithmic time.
class consumer_group {
 public:
  using consumer_map = std::map<std::string, stream_consumer, std::less<>>;

  /// The group counts its memory in `heap_bytes`, which must outlive it.
  explicit consumer_group(std::size_t& heap_bytes) : heap_bytes_{heap_bytes} {}
  consumer_group(const consumer_group&) = delete;
  consumer_group& operator=(const consumer_group&) = delete;
  ~consumer_group();

  /// For a group that is still empty.
  void copy_from(const consumer_group& other);

  stream_id last_delivered;
  /// How many of all entries that were ever added lie up to `last_delivered`, if that is known.
  std::optional<std::uint64_t> entries_read;

  const consumer_map& consumers() const { return consumers_; }
  stream_consumer* find_consumer(std::string_view name);
  /// Null if the name is taken.
  stream_consumer* add_consumer(std::string_view name, unix_ms seen_at);
  /// Its pending entries go with it.
  void erase_consumer(stream_consumer& consumer);

  const pending_index::id_set<pending_index::by_id>& pending() const { return by_id_; }
  /// First the released entries, in the order of their release, and then the others, the longest idle first.
  const pending_index::age_set& pending_by_age() const { return by_age_; }
  std::size_t released_count() const { return released_; }
  const pending_entry* find_pending(stream_id id) const;

  /// Adds a pending entry or changes it. `owner` is a consumer of this group, or null to release the entry.
  /// Among entries of the same age, it goes last.
  const pending_entry& set_pending(stream_id id, stream_consumer* owner, unix_ms delivered_at,
                                   std::uint64_t deliveries);
  /// False if it was not pending.
  bool acknowledge(stream_id id);

 private:
  void unlink_delivery(pending_entry& entry);

  std::size_t& heap_bytes_;
  consumer_map consumers_;
  /// Owns the entries.
  pending_index::id_set<pending_index::by_id> by_id_;
  pending_index::age_set by_age_;
  std::size_t released_ = 0;
};

}  // namespace strandkv::store
