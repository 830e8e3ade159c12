#include "store/commands/keys/deadline.hpp"

#include "proto/numbers.hpp"

namespace strandkv::store {

void delete_key(command_context& context, key_editor& key) {
  key.erase();
  key.changed(event_class::generic, "del");
  context.log_as({"DEL", key.key()});
}

void expire_key_at(command_context& context, key_editor& key, unix_ms deadline) {
  if (context.keys().is_too_late(deadline)) return delete_key(context, key);
  key.set_deadline(deadline);
  key.changed(event_class::generic, "expire");
  if (context.logging()) context.log_as({"PEXPIREAT", key.key(), proto::number_text{deadline}});
}

bool persist_key(command_context& context, key_editor& key) {
  if (key.deadline() == never) return false;
  key.set_deadline(never);
  key.changed(event_class::generic, "persist");
  context.log_as({"PERSIST", key.key()});
  return true;
}

}  // namespace strandkv::store
