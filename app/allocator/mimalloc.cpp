// Sends `new` straight to mimalloc. On Linux, linking the library replaces `malloc` as well; on Windows it does not.

#include <mimalloc-new-delete.h>
#include <mimalloc.h>

#include "app/allocator/allocator.hpp"

namespace strandkv::app {

void return_memory_eagerly(bool eagerly) {
  // mimalloc returns a free page only at some later call, which a quiet server may never make.
#if MI_MALLOC_VERSION < 210
  constexpr mi_option_t delay = mi_option_decommit_delay;
#else
  constexpr mi_option_t delay = mi_option_purge_delay;
#endif
  static const long usual_delay = mi_option_get(delay);
  mi_option_set(delay, eagerly ? 0 : usual_delay);
  if (!eagerly) mi_collect(true);
}

}  // namespace strandkv::app
