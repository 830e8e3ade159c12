#include "store/platform/foreign_stack.hpp"

#ifdef _WIN32

#include <cstdint>
#include <utility>

#include <windows.h>

namespace strandkv::store::platform {

#ifdef __GNUC__
// GCC 12 takes the read of the thread's block through a segment register for one at a null pointer.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#endif
foreign_stack_guard::foreign_stack_guard()
    : list_head_{reinterpret_cast<void**>(NtCurrentTeb())},
      hidden_{std::exchange(*list_head_, reinterpret_cast<void*>(~std::uintptr_t{0}))} {}
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

foreign_stack_guard::~foreign_stack_guard() { *list_head_ = hidden_; }

}  // namespace strandkv::store::platform

#endif
