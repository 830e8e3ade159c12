#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "store/dispatch/session.hpp"
#include "store/support/string_map.hpp"

namespace strandkv::store {

/// Which clients have asked for which names, searchable from both sides.
class subscription_index {
 public:
  using client_set = boost::unordered_flat_set<session*>;

  /// These return whether anything changed.
  bool add(session& client, std::string_view name) {
    if (!by_client_[&client].emplace(name).second) return false;
    by_name_[std::string{name}].insert(&client);
    client.name_bytes += 2 * name.size();
    return true;
  }

  bool remove(session& client, std::string_view name) {
    const auto clients = by_name_.find(name);
    if (clients == by_name_.end() || clients->second.erase(&client) == 0) return false;
    if (clients->second.empty()) by_name_.erase(clients);
    string_set& names = by_client_.at(&client);
    client.name_bytes -= 2 * name.size();
    names.erase(name);
    if (names.empty()) by_client_.erase(&client);
    return true;
  }

  void remove_all(session& client) {
    for (const std::string& name : names_of(client)) remove(client, name);
  }

  std::vector<std::string> names_of(const session& client) const {
    const auto found = by_client_.find(&client);
    if (found == by_client_.end()) return {};
    return {found->second.begin(), found->second.end()};
  }

  /// Null if there are none.
  const client_set* clients_of(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : &found->second;
  }
  const string_map<client_set>& by_name() const { return by_name_; }

 private:
  string_map<client_set> by_name_;
  boost::unordered_flat_map<const session*, string_set> by_client_;
};

}  // namespace strandkv::store
