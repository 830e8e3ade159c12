#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <string>
#include <string_view>

#include "store/scripting/lua/interpreter.hpp"
#include "store/scripting/sha1.hpp"
#include "store/support/string_map.hpp"

namespace strandkv::store {

struct cached_script {
  std::string source;
  sha1_digest digest;
  script_flag flags;
  lua::function_handle code;
  bool pinned = false;
};

/// The compiled scripts. Those of SCRIPT LOAD stay; of those that only EVAL brought, the most recently used do.
class script_cache {
 public:
  enum class tenure : std::uint8_t { evictable, pinned };

  explicit script_cache(lua::script_host& host) : interpreter_{host, lua::code_kind::script} {}

  /// Finds a script by its source, which is much cheaper than its SHA-1, or compiles it.
  /// Null, and `args` fails, if it does not compile.
  const cached_script* add(std::string_view source, tenure wanted, arg_reader& args);
  /// By SHA-1 in any letter case. `use` also counts as a use.
  const cached_script* find(std::string_view digest) const;
  const cached_script* use(std::string_view digest);
  void clear();

  lua::interpreter& interpreter() { return interpreter_; }
  const lua::interpreter& interpreter() const { return interpreter_; }
  std::size_t size() const { return by_digest_.size(); }
  std::size_t source_bytes() const { return source_bytes_; }
  std::uint64_t evictions() const { return evictions_; }
  void reset_statistics() { evictions_ = 0; }

 private:
  using script_list = std::list<cached_script>;
  using index = boost::unordered_flat_map<std::string_view, script_list::iterator, seeded_hash>;

  refusal compile(std::string_view source);
  void evict_oldest();
  index::const_iterator locate(std::string_view digest) const;
  const cached_script* note_use(script_list::iterator script, tenure wanted);

  lua::interpreter interpreter_;
  /// The least recently used comes first.
  script_list evictable_;
  script_list pinned_;
  index by_source_;
  index by_digest_;
  std::size_t source_bytes_ = 0;
  std::uint64_t evictions_ = 0;
};

}  // namespace strandkv::store
