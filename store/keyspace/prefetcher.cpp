#include "store/keyspace/prefetcher.hpp"

#include <algorithm>

namespace strandkv::store {
namespace {

constexpr std::size_t usual_record_size = 48;

void fetch_rest_of_text(const record& key) {
  constexpr std::size_t longest_fetched_text = 512;
  if (const proto::shared_bytes* const shared = key.shared()) return platform::prefetch(shared);
  const std::string_view text = key.text();
  if (key.key().size() + text.size() > usual_record_size - sizeof(record) && !text.empty()) {
    platform::prefetch(text.data(), std::min(text.size(), longest_fetched_text));
  }
}

}  // namespace

void prefetcher::take_trip(std::size_t size) const {
  for (const wanted_key& key : wanted_) platform::prefetch_ends(key.next, size);
}

template <class Step>
void prefetcher::advance(const Step& next_of) {
  auto kept = wanted_.begin();
  for (const wanted_key& key : wanted_) {
    const void* const next = next_of(key);
    if (next == nullptr) continue;
    *kept = key;
    kept++->next = next;
  }
  wanted_.erase(kept, wanted_.end());
}

void prefetcher::fetch_records() {
  for (wanted_key& key : wanted_) key.next = records_.home_bucket(key.hash);
  take_trip(1);
  // Up to one key in five has spilled out of its home bucket. Those take a trip more, while the others' records come.
  key_list spilled;
  advance([&](const wanted_key& key) {
    const auto& home = *static_cast<const table_bucket*>(key.next);
    auto* const likely = static_cast<record*>(home.likely_entry(key.hash));
    if (likely == nullptr && home.overflow() > 0) spilled.push_back(key);
    return records_.expect(key.address, likely);
  });
  for (const wanted_key& key : spilled) records_.prefetch_spill(key.hash);
  take_trip(usual_record_size);
  for (const wanted_key& key : spilled) {
    const record* const likely = records_.expect(key.address, records_.likely_entry(key.hash));
    if (likely == nullptr) continue;
    platform::prefetch_ends(likely, usual_record_size);
    wanted_.emplace_back(key).next = likely;
  }
}

void prefetcher::finish() {
  if (records_.empty()) return;
  fetch_records();
  advance([](const wanted_key& key) -> const collection* {
    const record& found = *static_cast<const record*>(key.next);
    if (found.type() != value_type::string) return &found.items();
    fetch_rest_of_text(found);
    return nullptr;
  });
  take_trip(1);
  for (unsigned step = 0; !wanted_.empty(); ++step) {
    advance([step](const wanted_key& key) {
      return static_cast<const collection*>(key.next)->prefetch(step, key.element) ? key.next : nullptr;
    });
  }
}

}  // namespace strandkv::store
