#include <algorithm>
#include <vector>

#include "store/commands/keys/deadline.hpp"
#include "store/commands/strings/conditions.hpp"
#include "store/commands/strings/expiry_option.hpp"
#include "store/commands/strings/string_commands.hpp"
#include "store/commands/strings/string_value.hpp"
#include "store/dispatch/handler.hpp"

namespace strandkv::store {
namespace {

struct set_options {
  expiry_option expiry{"KEEPTTL"};
  presence_condition presence{};
  value_condition comparison{};
  bool returns_old = false;

  void read(arg_reader& args) {
    while (args.more()) {
      if (expiry.accept(args) || presence.accept(args)) continue;
      if (args.accept("GET")) {
        returns_old = true;
      } else if (presence.was_given() || !comparison.accept(args)) {
        // As in Redis, NX or XX may follow a comparison but not precede it.
        args.fail(errors::syntax);
      }
    }
  }

  /// The error, if any, for a key whose record is `old`.
  std::string_view objection_to(const record* old) const {
    if (old == nullptr || !(returns_old || comparison.was_given())) return {};
    if (is_other_than_string(old)) return errors::wrong_type;
    return presence.holds(true) && comparison.has_bad_digest() ? value_condition::bad_digest : std::string_view{};
  }

  bool allow_replacing(const record* old) const {
    if (!presence.holds(old != nullptr)) return false;
    if (!comparison.was_given()) return true;
    return old == nullptr ? comparison.holds_for_missing_key() : comparison.holds_for(old->text());
  }
};

/// A very long text keeps the buffer that it arrived in, which saves copying it and holding it twice.
void assign_word(session& client, key_editor& key, std::string_view text, unix_ms deadline) {
  constexpr std::size_t longest_copied = 2UZ * 1024 * 1024;
  proto::shared_bytes_ptr whole = text.size() > longest_copied ? client.give_word(text) : nullptr;
  whole ? key.assign(std::move(whole), deadline) : key.assign_text(text, deadline);
}

void store_string(command_context& context, key_editor& key, std::string_view text, unix_ms deadline,
                  const set_options& options) {
  if (context.keys().is_too_late(deadline)) {
    if (key.exists()) delete_key(context, key);
    return;
  }
  const bool keeps_deadline = options.expiry.is_timeless();
  assign_word(context.client(), key, text, keeps_deadline ? key.deadline() : deadline);
  key.changed(event_class::string, "set");
  if (deadline != never) key.announce(event_class::generic, "expire");
  if (options.expiry.needs_rewriting() || options.returns_old) {
    log_as_set(context, key.key(), text, deadline, keeps_deadline);
  }
}

void set_string(command_context& context, arg_reader& args, reply_writer& reply, std::string_view name,
                std::string_view text, const set_options& options) {
  const unix_ms deadline = options.expiry.deadline(args, context);
  if (args.failed()) return reply.error(args.error());

  // Only a read counts as a hit or a miss.
  if (options.returns_old) context.db().find(name, lookup::inspect);
  key_editor key = context.db().edit(name);
  const record* const old = key.current();
  if (const std::string_view error = options.objection_to(old); !error.empty()) return reply.error(error);

  const bool allowed = options.allow_replacing(old);
  if (options.returns_old) {
    old == nullptr ? reply.null() : reply_with_text(reply, *old);
  } else {
    allowed ? reply.ok() : reply.null();
  }
  if (allowed) store_string(context, key, text, deadline, options);
}

void set(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, text] = args.take<2>();
  set_options options;
  options.read(args);
  set_string(context, args, reply, name, text, options);
}
std::vector<found_key> find_set_key(arguments words) {
  const arguments options = words.subspan(std::min<std::size_t>(3, words.size()));
  const bool reads =
      std::ranges::any_of(options, [](std::string_view word) { return equals_ignoring_case(word, "GET"); });
  const bool compares = std::ranges::any_of(options, value_condition::is_named_by);
  if (reads) return {{.index = 1, .use = key_use::modify}};
  return {{.index = 1, .use = (compares ? key_use::rw : key_use::ow) | key_use::update}};
}
constexpr command_declaration set_command{
    set,
    {.name = "set",
     .syntax = "key value [NX | XX | IFEQ ifeq-value | IFNE ifne-value | IFDEQ ifdeq-digest | IFDNE ifdne-digest] "
               "[GET] [EX seconds | PX milliseconds | EXAT unix-time-seconds | PXAT unix-time-milliseconds | KEEPTTL]",
     .summary = "Stores a string at a key, whatever it held.",
     .since = "1.0.0",
     .group = command_group::string,
     .arity = -3,
     .flags = flag::write | flag::denyoom | flag::instant,
     .keys = {key_at(1, key_use::modify | key_use::variable_flags)},
     .find_keys = find_set_key}};

template <time_form Form>
void set_expiring(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, amount, text] = args.take<3>();
  set_string(context, args, reply, name, text, {.expiry = {Form, amount}});
}
constexpr command_declaration setex_command{set_expiring<time_form::seconds>,
                                            {.name = "setex",
                                             .syntax = "key seconds value",
                                             .summary = "Stores a string that expires after some seconds.",
                                             .since = "2.0.0",
                                             .group = command_group::string,
                                             .arity = 4,
                                             .flags = flag::write | flag::denyoom | flag::instant,
                                             .keys = {key_at(1, key_use::overwrite)}}};
constexpr command_declaration psetex_command{set_expiring<time_form::milliseconds>,
                                             {.name = "psetex",
                                              .syntax = "key milliseconds value",
                                              .summary = "Stores a string that expires after some milliseconds.",
                                              .since = "2.6.0",
                                              .group = command_group::string,
                                              .arity = 4,
                                              .flags = flag::write | flag::denyoom | flag::instant,
                                              .keys = {key_at(1, key_use::overwrite)}}};

void getset(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, text] = args.take<2>();
  set_string(context, args, reply, name, text, {.returns_old = true});
}
constexpr command_declaration getset_command{getset,
                                             {.name = "getset",
                                              .syntax = "key value",
                                              .summary = "Stores a string, and gives the one that it replaces.",
                                              .since = "1.0.0",
                                              .group = command_group::string,
                                              .arity = 3,
                                              .flags = flag::write | flag::denyoom | flag::fast,
                                              .keys = {key_at(1, key_use::modify)}}};

void setnx(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, text] = args.take<2>();
  key_editor key = context.db().edit(name);
  reply.integer(!key.exists());
  if (!key.exists()) store_string(context, key, text, never, {});
}
constexpr command_declaration setnx_command{setnx,
                                            {.name = "setnx",
                                             .syntax = "key value",
                                             .summary = "Stores a string, unless the key exists.",
                                             .since = "1.0.0",
                                             .group = command_group::string,
                                             .arity = 3,
                                             .flags = flag::write | flag::denyoom | flag::fast | flag::instant,
                                             .keys = {key_at(1, key_use::ow | key_use::insert)}}};

}  // namespace

void add_string_write_commands(command_table& table) {
  table.add(set_command, setex_command, psetex_command, getset_command, setnx_command);
}

}  // namespace strandkv::store
