// Sends `new` straight to mimalloc. On Linux, linking the library replaces `malloc` as well; on Windows it does not.

#include <mimalloc-new-delete.h>
