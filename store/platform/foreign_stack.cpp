#include "store/platform/foreign_stack.hpp"

#ifdef _WIN32

#include <cstdint>
#include <utility>

#include <windows.h>

namespace strandkv::store::platform {

foreign_stack_guard::foreign_stack_guard()
    : list_head_{reinterpret_cast<void**>(NtCurrentTeb())},
      hidden_{std::exchange(*list_head_, reinterpret_cast<void*>(~std::uintptr_t{0}))} {}

foreign_stack_guard::~foreign_stack_guard() { *list_head_ = hidden_; }

}  // namespace strandkv::store::platform

#endif
