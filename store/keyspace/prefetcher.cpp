#include "store/keyspace/prefetcher.hpp"

#include <algorithm>

namespace strandkv::store {
namespace {

constexpr std::size_t usual_record_size = 48;

void fetch_value(const record& key) {
  constexpr std::size_t longest_fetched_text = 512;
  if (key.type() != value_type::string) return platform::prefetch(&key.items());
  if (const proto::shared_bytes* const shared = key.shared()) return platform::prefetch(shared);
  const std::string_view text = key.text();
  if (key.key().size() + text.size() > usual_record_size - sizeof(record) && !text.empty()) {
    platform::prefetch(text.data(), std::min(text.size(), longest_fetched_text));
  }
}

}  // namespace

void prefetcher::begin(database& source) {
  source_ = &source;
  keys_.clear();
  collections_.clear();
  records_fetched_ = values_fetched_ = 0;
}

const record* prefetcher::fetch_record(std::uint64_t hash) const {
  const record* const found = records().expect(hash);
  if (found != nullptr) platform::prefetch(found, usual_record_size);
  return found;
}

void prefetcher::stay_ahead_of(std::size_t needed) {
  // A trip takes as long as three or four short commands.
  constexpr std::size_t trip = 5;
  for (; records_fetched_ < std::min(needed + 2 * trip, keys_.size()); ++records_fetched_) {
    fetch_record(keys_[records_fetched_]);
  }
  for (; values_fetched_ < std::min(needed + trip, keys_.size()); ++values_fetched_) {
    if (const record* const found = records().likely_entry(keys_[values_fetched_])) fetch_value(*found);
  }
}

void prefetcher::fetch_collections() {
  for (wanted_collection& key : collections_) key.found = fetch_record(key.hash);
  std::erase_if(collections_, [](const wanted_collection& key) {
    if (key.found != nullptr) fetch_value(*key.found);
    return key.found == nullptr || key.found->type() == value_type::string;
  });
  for (unsigned step = 0; !collections_.empty(); ++step) {
    std::erase_if(collections_,
                  [step](const wanted_collection& key) { return !key.found->items().prefetch(step, key.element); });
  }
}

}  // namespace strandkv::store
