#pragma once

namespace strandkv::store::platform {

/// Lives for as long as the thread runs on a stack that is not its own.
///
/// Wine keeps a list of handlers on the thread's stack and orders them against frames by address. On another stack
/// that order is wrong, and the first Lua error would end the process, so the list is hidden meanwhile. 64-bit Windows
/// itself does not use it.
class foreign_stack_guard {
 public:
#ifdef _WIN32
  foreign_stack_guard();
  foreign_stack_guard(const foreign_stack_guard&) = delete;
  foreign_stack_guard& operator=(const foreign_stack_guard&) = delete;
  ~foreign_stack_guard();

 private:
  void** list_head_;
  void* hidden_;
#else
  constexpr foreign_stack_guard() = default;
#endif
};

}  // namespace strandkv::store::platform
