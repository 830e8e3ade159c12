#include "store/commands/bitmaps/bitmap_commands.hpp"

#include "store/commands/families.hpp"
#include "store/core.hpp"

namespace strandkv::store {

void add_bitmap_commands(core& parts) {
  add_bit_commands(parts.commands, parts.requests);
  add_bitop_commands(parts.commands);
  add_bitfield_commands(parts.commands, parts.requests);
}

}  // namespace strandkv::store
