#include "store/keyspace/database.hpp"

#include <string>
#include <vector>

namespace strandkv::store {

void database::remove_expired(std::string_view key) {
  if (state_->removal_holds > 0) return;
  // The caller's key may be a view of the record that goes.
  const std::string own_key{key};
  edit(own_key);
}

void database::remove_some_expired() {
  const bool was_touching = std::exchange(state_->touching, false);
  std::string key;
  table_->records.take_due(state_->now - 1, [&](const record& due) {
    key = due.key();
    {
      key_editor editor = edit(key);
      if (!editor.exists()) {
        ++state_->statistics.expired_keys_active;
        return;
      }
      // A hash that a snapshot still needs waits; the snapshot holds expiry back until it has been written.
      const auto fields =
          editor.awaits_snapshot() ? std::vector<std::string>{} : editor.items().remove_expired(state_->now);
      state_->statistics.expired_subkeys_active += fields.size();
      editor.fields_expired(std::vector<std::string_view>(fields.begin(), fields.end()));
    }
    if (const record* const left = table_->records.find(key)) {
      table_->records.note_deadline(table_->records.hash_of(key), left);
    }
  });
  state_->touching = was_touching;
}

}  // namespace strandkv::store
