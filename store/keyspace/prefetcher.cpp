#include "store/keyspace/prefetcher.hpp"

#include <algorithm>

namespace strandkv::store {

void prefetcher::finish() {
  constexpr std::size_t usual_record_size = 48;
  constexpr std::size_t longest_prefetched_text = 512;
  for (wanted_key& key : wanted_) {
    key.found = records_.likely_entry(key.hash);
    if (key.found != nullptr) platform::prefetch(key.found, usual_record_size);
  }

  const auto drop_finished = [this](const auto& is_finished) {
    std::size_t kept = 0;
    for (const wanted_key& key : wanted_) {
      if (!is_finished(key)) wanted_[kept++] = key;
    }
    wanted_.erase(wanted_.begin() + static_cast<std::ptrdiff_t>(kept), wanted_.end());
  };
  drop_finished([&](const wanted_key& key) {
    if (key.found == nullptr) return true;
    if (key.found->type() != value_type::string) {
      platform::prefetch(&key.found->items());
      return false;
    }
    if (const proto::shared_bytes* const shared = key.found->shared()) {
      platform::prefetch(shared);
    } else if (const std::string_view text = key.found->text(); text.size() > usual_record_size / 2) {
      platform::prefetch(text.data(), std::min(text.size(), longest_prefetched_text));
    }
    return true;
  });
  for (unsigned step = 0; !wanted_.empty(); ++step) {
    drop_finished([step](const wanted_key& key) { return !key.found->items().prefetch(step, key.element); });
  }
}

}  // namespace strandkv::store
