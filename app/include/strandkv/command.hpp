#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include <strandkv/reply.hpp>
#include <strandkv/request.hpp>

namespace strandkv {

/// One run of a host's command. It and its words are valid until the handler returns.
class invocation {
 public:
  /// The command's name comes first.
  virtual std::span<const std::string_view> words() const = 0;

  /// Runs other commands at once, with the caller's rights and in its database. What a script may not call is refused,
  /// and a blocking command answers as if it had timed out. A failure comes back as an error reply.
  virtual reply try_call(const request& commands) = 0;

  /// Like `try_call` for one command, but throws `boost::system::system_error` if that fails.
  /// Unless the handler catches it, the caller gets that command's error.
  template <command_argument... Arguments>
  reply call(std::string_view name, const Arguments&... arguments) {
    return checked(try_call(request{name, arguments...}));
  }

 protected:
  ~invocation() = default;

 private:
  static reply checked(reply answer);
};

enum class command_access : std::uint8_t {
  /// It cannot call a command that writes.
  read,
  /// It is refused while the server is over `maxmemory`.
  write,
};

/// Which words are keys, for ACL rules and COMMAND GETKEYS. The name is word 0.
struct key_positions {
  /// 0 if there are none.
  int first = 0;
  /// 0 if there is only one. If negative, counted from the end.
  int last = 0;
  int step = 1;
};

/// A command of the host's own, which all clients and scripts can call.
struct command {
  /// Letters, digits, '.', '_' and '-', in any letter case.
  std::string name;
  /// What follows the name, for COMMAND DOCS: `key amount [NX]`.
  std::string syntax{};
  std::string summary{};
  /// The number of words, the name included. If negative, at least that many.
  int arity = -1;
  command_access access = command_access::write;
  key_positions keys{};
  /// No other command runs until it returns, so it must not block. The log gets the writes that it calls, as one
  /// transaction. An exception becomes an error reply, and undoes nothing.
  std::function<reply(invocation&)> handler{};
};

}  // namespace strandkv
