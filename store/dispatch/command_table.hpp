#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "store/dispatch/command.hpp"

namespace strandkv::store {

/// The commands of one server, found by name in any letter case.
class command_table {
 public:
  /// Adds commands, giving each handler those of `Parts` that it asks for.
  template <class... Parts>
  class registrar {
   public:
    explicit registrar(command_table& table, Parts&... parts) : table_{table}, parts_{parts...} {}

    template <class... Declarations>
    void add(const Declarations&... declarations) const {
      (add_one(declarations), ...);
    }

   private:
    void add_one(const command_declaration<>& declared) const { table_.add_command(declared.spec, declared.handler); }

    template <class... Wanted>
    void add_one(const command_declaration<Wanted...>& declared) const {
      table_.add_command(declared.spec, [handler = declared.handler, parts = parts_](
                                            command_context& context, arg_reader& args, reply_writer& reply) {
        handler(context, args, reply, std::get<std::remove_const_t<Wanted>&>(parts)...);
      });
    }

    command_table& table_;
    std::tuple<Parts&...> parts_;
  };

  command_table();
  ~command_table();

  /// `table.with(part, other_part).add(first_command, second_command)`. The parts must outlive all calls.
  template <class... Parts>
  registrar<Parts...> with(Parts&... parts) {
    return registrar<Parts...>{*this, parts...};
  }
  template <class... Declarations>
  void add(const Declarations&... declarations) {
    with().add(declarations...);
  }
  /// A parent comes before its subcommands. The spec's texts must outlive the table.
  void add_command(const command_spec& spec, decltype(command::handler) handler);

  /// The command or subcommand that `words` call. Null if there is none.
  const command* find(arguments words) const;
  /// The same under the names of the declarations, for a log, which no `rename` may make unreadable.
  const command* find_declared(arguments words) const;
  /// By its whole declared name, as in "client|kill", even if it was renamed.
  const command* find_named(std::string_view name) const;
  /// Gives a top-level command another name, or with an empty one, none. False if either name does not fit.
  bool rename(std::string_view name, std::string_view new_name);
  bool is_callable(const command& entry) const;
  /// Subcommands included.
  std::span<const std::unique_ptr<command>> all() const { return commands_; }

 private:
  struct name_index;

  std::vector<std::unique_ptr<command>> commands_;
  std::unique_ptr<name_index> by_name_;
};

}  // namespace strandkv::store
