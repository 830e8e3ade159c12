#include "store/commands/strings/string_commands.hpp"

#include "store/commands/families.hpp"
#include "store/core.hpp"

namespace strandkv::store {

void add_string_commands(core& parts) {
  add_string_read_commands(parts.commands);
  add_string_write_commands(parts.commands);
  add_multiple_write_commands(parts.commands);
  add_counter_commands(parts.commands);
  add_bounded_counter_commands(parts.commands);
  add_substring_commands(parts.commands, parts.requests);
  add_subsequence_commands(parts.commands, parts.requests);
}

}  // namespace strandkv::store
