#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "store/persistence/library_store.hpp"
#include "store/scripting/script_runner.hpp"
#include "store/support/string_map.hpp"

namespace strandkv::store {

struct function_library {
  std::string source;
  std::vector<lua::registered_function> functions;
};

/// The libraries of FUNCTION LOAD. A function's name is unique across them, in any letter case.
class function_libraries final : public library_store {
 public:
  using library_map = std::map<std::string, function_library, std::less<>>;

  /// What becomes of the libraries that are there.
  enum class policy : std::uint8_t { append, replace, flush };

  explicit function_libraries(script_runner& runner)
      : runner_{runner}, interpreter_{runner, lua::code_kind::function} {}

  /// Adds all of them or none. It refuses with an error reply.
  refusal load(arguments sources, policy others, call_origin origin);
  bool remove(std::string_view name);

  const lua::registered_function* find_function(std::string_view name) const;
  const library_map& all() const { return libraries_; }
  std::size_t function_count() const { return functions_.size(); }
  std::size_t source_bytes() const { return source_bytes_; }
  lua::interpreter& interpreter() { return interpreter_; }
  const lua::interpreter& interpreter() const { return interpreter_; }

  std::vector<std::string> sources() const override;
  refusal restore(std::string_view source) override;
  void clear() override;

 private:
  struct function_place {
    const lua::registered_function* function;
    std::string_view library;
  };

  /// Runs a library's code and adds it to `staged`, where nobody can call it yet.
  refusal stage(std::string_view source, call_origin origin, library_map& staged);
  refusal find_conflict(const library_map& staged, policy others) const;
  void remove_all();

  script_runner& runner_;
  lua::interpreter interpreter_;
  library_map libraries_;
  /// By name in lower case.
  string_map<function_place> functions_;
  std::size_t source_bytes_ = 0;
};

}  // namespace strandkv::store
