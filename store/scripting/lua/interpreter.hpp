#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/scripting/lua/script_host.hpp"
#include "store/scripting/script_flags.hpp"
#include "store/settings/setting.hpp"

struct lua_State;

namespace strandkv::store::lua {

struct machine;

/// Keeps a Lua function from being collected. It must not outlive its interpreter.
class function_handle {
 public:
  function_handle() = default;
  /// Takes the function from the top of `thread`'s stack.
  explicit function_handle(lua_State* thread);

  void push() const;

 private:
  struct release {
    int slot;
    void operator()(lua_State* main_thread) const;
  };

  std::unique_ptr<lua_State, release> owner_;
};

/// What a library gave to `redis.register_function`.
struct registered_function {
  std::string name;
  std::optional<std::string> description{};
  script_flag flags;
  function_handle callback;
};

/// Scripts find their arguments in KEYS and ARGV. Functions get them as parameters.
enum class code_kind : std::uint8_t { script, function };

struct invocation {
  const function_handle& code;
  /// As errors name it.
  std::string_view name;
  /// The whole command.
  arguments words;
  arguments keys;
  arguments values;
};

/// One sandboxed Lua state. Its heap is made when it first compiles something.
class interpreter {
 public:
  interpreter(script_host& host, code_kind kind);
  ~interpreter();

  refusal compile(std::string_view source, function_handle& compiled);
  /// Runs a library's code, which can do little but register functions.
  refusal run_library(const function_handle& code, std::vector<registered_function>& functions);
  /// Replies with the result or the error. True if that passes on the error of a command that the code called.
  bool run(const invocation& wanted, proto::reply_writer& reply);

  /// Frees the heap. No handle may be left.
  void reset();
  std::size_t heap_bytes() const;
  code_kind kind() const { return kind_; }

 private:
  lua_State* open();
  /// Calls the function on the stack within the limits, and leaves its result or its error there.
  bool call_protected(int argument_count);
  void clean_up();
  bool make_room(std::size_t bytes);
  void collect_all();

  script_host& host_;
  code_kind kind_;
  std::unique_ptr<machine> machine_;
  std::size_t heap_after_collection_ = 0;
};

}  // namespace strandkv::store::lua
