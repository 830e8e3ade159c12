#include "store/transactions/watched_keys.hpp"

#include <algorithm>

namespace strandkv::store {

const record* watched_keys::stored(std::size_t database, std::string_view key) const {
  return keys_[database].table().records.find(key);
}

void watched_keys::watch(session& client, std::string_view key) {
  by_database_.resize(keys_.databases().size());
  const record* const current = stored(client.database, key);
  const bool expired = current != nullptr && keys_.has_passed(current->deadline());
  if (!by_database_[client.database][std::string{key}].emplace(&client, expired).second) return;
  by_client_[&client].push_back({.database = client.database, .name = std::string{key}});
  ++client.transaction.watched_keys;
  client.name_bytes += 2 * key.size();
  keys_.set_observing(*this, true);
}

void watched_keys::unwatch_all(session& client) {
  client.transaction.conflicted = false;
  if (std::exchange(client.transaction.watched_keys, 0) == 0) return;
  for (const watched_key& key : by_client_.at(&client)) {
    const auto found = by_database_[key.database].find(key.name);
    found->second.erase(&client);
    client.name_bytes -= 2 * key.name.size();
    if (found->second.empty()) by_database_[key.database].erase(found);
  }
  by_client_.erase(&client);
  keys_.set_observing(*this, !by_client_.empty());
}

bool watched_keys::has_conflict(session& client) const {
  if (client.transaction.conflicted || client.transaction.watched_keys == 0) return client.transaction.conflicted;
  return std::ranges::any_of(by_client_.at(&client), [&](const watched_key& key) {
    const record* const current = stored(key.database, key.name);
    return current != nullptr && keys_.has_passed(current->deadline()) &&
           !by_database_[key.database].at(key.name).at(&client);
  });
}

std::size_t watched_keys::size() const {
  std::size_t total = 0;
  for (const auto& database : by_database_) total += database.size();
  return total;
}

void watched_keys::report(watchers& watching, const record* now) {
  const bool expired = now != nullptr && keys_.has_passed(now->deadline());
  for (auto& [client, was_expired] : watching) {
    if (was_expired && (now == nullptr || expired)) {
      was_expired = expired;
    } else {
      client->transaction.conflicted = true;
    }
  }
}

void watched_keys::on_change(std::size_t database, std::string_view key) {
  const auto found = by_database_[database].find(key);
  if (found != by_database_[database].end()) report(found->second, stored(database, key));
}

void watched_keys::before_replacing(std::size_t database, const key_table* replacement) {
  for (auto& [key, watching] : by_database_[database]) {
    const record* const next = replacement == nullptr ? nullptr : replacement->records.find(key);
    if (stored(database, key) == nullptr) {
      if (next == nullptr) continue;
      // A key that was missing is as good as one that had expired.
      for (auto& [client, was_expired] : watching) was_expired = true;
    }
    report(watching, next);
  }
}

void watched_keys::before_flush(std::optional<std::size_t> database) {
  for (std::size_t index = 0; index < by_database_.size(); ++index) {
    if (database.value_or(index) == index) before_replacing(index, nullptr);
  }
}

void watched_keys::before_swap(std::size_t first, std::size_t second) {
  before_replacing(first, &keys_[second].table());
  before_replacing(second, &keys_[first].table());
}

}  // namespace strandkv::store
