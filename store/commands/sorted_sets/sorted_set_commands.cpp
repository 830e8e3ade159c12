#include "store/commands/sorted_sets/sorted_set_commands.hpp"

#include <utility>

#include "store/commands/families.hpp"
#include "store/core.hpp"

namespace strandkv::store {

void store_sorted_set(command_context& context, reply_writer& reply, std::string_view name,
                      std::unique_ptr<sorted_set> result, std::string_view event) {
  const std::size_t size = result->size();
  key_editor key = context.db().edit(name);
  if (size > 0) {
    key.assign(std::move(result));
    key.changed(event_class::sorted_set, event);
  } else if (key.exists()) {
    key.erase();
    key.changed(event_class::generic, "del");
  }
  reply.integer(size);
}

void add_sorted_set_commands(core& parts, blocked_clients& blocking) {
  add_sorted_set_member_commands(parts.commands);
  add_sorted_set_range_commands(parts.commands);
  add_sorted_set_pop_commands(parts.commands, blocking);
  add_sorted_set_algebra_commands(parts.commands);
}

}  // namespace strandkv::store
