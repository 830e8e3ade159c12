#include "store/server/command_description.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <vector>

#include "store/server/syntax_tree.hpp"

namespace strandkv::store {
namespace {

using key_layout = key_spec::layout;

constexpr auto flag_names = std::to_array<std::string_view>(
    {"write", "readonly", "denyoom", "admin", "pubsub", "noscript", "blocking", "loading", "stale", "skip_monitor",
     "skip_slowlog", "asking", "fast", "no_auth", "no_mandatory_keys", "no_async_loading", "no_multi", "allow_busy"});
constexpr auto key_use_names = std::to_array<std::string_view>(
    {"RO", "RW", "OW", "RM", "access", "update", "insert", "delete", "not_key", "incomplete", "variable_flags"});
constexpr auto group_names = std::to_array<std::string_view>(
    {"generic", "string", "list", "set", "sorted-set", "hash", "pubsub", "transactions", "connection", "server",
     "scripting", "hyperloglog", "cluster", "geo", "stream", "bitmap"});

template <class Flags>
std::vector<std::string> names_in(Flags flags, std::span<const std::string_view> names, std::string_view prefix = {}) {
  std::vector<std::string> present;
  for (std::size_t bit = 0; bit < names.size(); ++bit) {
    if (has(flags, static_cast<Flags>(1U << bit))) present.push_back(std::string{prefix}.append(names[bit]));
  }
  return present;
}

void write_statuses(reply_writer& reply, const std::vector<std::string>& names) {
  reply.set(names.size());
  for (const std::string& name : names) reply.status(name);
}

std::span<const key_spec> key_specs_of(const command_spec& spec) {
  return {spec.keys.begin(), std::ranges::find(spec.keys, key_layout::none, &key_spec::shape)};
}

std::span<const command* const> public_subcommands(const command& parent) {
  if (parent.is(command_flag::private_subcommands)) return {};
  return parent.subcommands;
}

/// The keys as one range, which is all that older clients understand.
struct legacy_keys {
  int first = 0;
  int last = 0;
  int step = 0;
  bool movable = false;
};

legacy_keys legacy_keys_of(const command_spec& spec) {
  legacy_keys all;
  for (const key_spec& keys : key_specs_of(spec)) {
    const bool is_plain = keys.shape == key_layout::range && keys.keyword.empty();
    const bool joins = all.first == 0 || (keys.step == 1 && all.step == 1 && keys.index == all.last + 1);
    all.movable = all.movable || !is_plain || !joins || has(keys.use, key_use::incomplete);
    if (!is_plain || !joins) continue;
    if (all.first == 0) all.first = keys.index;
    all.last = keys.last < 0 ? keys.last : keys.index + keys.last;
    all.step = keys.step;
  }
  return all;
}

void begin_search_step(reply_writer& reply, std::string_view step, std::string_view type, std::size_t fields) {
  reply.bulk(step);
  reply.map(2);
  reply.field("type", type);
  reply.bulk("spec");
  reply.map(fields);
}

void write_key_spec(reply_writer& reply, const key_spec& keys) {
  reply.map(3);
  reply.bulk("flags");
  write_key_use(reply, keys.use);
  if (keys.shape == key_layout::unknown) {
    begin_search_step(reply, "begin_search", "unknown", 0);
    return begin_search_step(reply, "find_keys", "unknown", 0);
  }
  if (keys.keyword.empty()) {
    begin_search_step(reply, "begin_search", "index", 1);
    reply.field("index", keys.index);
  } else {
    begin_search_step(reply, "begin_search", "keyword", 2);
    reply.field("keyword", keys.keyword);
    reply.field("startfrom", keys.index);
  }
  if (keys.shape == key_layout::counted) {
    begin_search_step(reply, "find_keys", "keynum", 3);
    reply.field("keynumidx", 0);
    reply.field("firstkey", 1);
    return reply.field("keystep", keys.step);
  }
  begin_search_step(reply, "find_keys", "range", 3);
  reply.field("lastkey", keys.last);
  reply.field("keystep", keys.step);
  reply.field("limit", keys.limit);
}

void write_arguments(reply_writer& reply, const std::vector<syntax_node>& nodes) {
  reply.bulk("arguments");
  reply.array(nodes.size());
  for (const syntax_node& node : nodes) {
    std::vector<std::string> flags;
    if (node.optional) flags.emplace_back("optional");
    if (node.multiple) flags.emplace_back("multiple");
    if (node.multiple_token) flags.emplace_back("multiple_token");
    reply.map(3U + (node.token.empty() ? 0U : 1U) + (flags.empty() ? 0U : 1U));
    reply.field("name", node.name);
    reply.field("type", node.type);
    if (node.children.empty()) reply.field("display_text", node.name);
    if (!node.token.empty()) reply.field("token", node.token);
    if (!flags.empty()) {
      reply.bulk("flags");
      write_statuses(reply, flags);
    }
    if (!node.children.empty()) write_arguments(reply, node.children);
  }
}

}  // namespace

void write_key_use(reply_writer& reply, key_use use) { write_statuses(reply, names_in(use, key_use_names)); }

void write_command_info(reply_writer& reply, const command& described) {
  const command_spec& spec = described.spec;
  const legacy_keys legacy = legacy_keys_of(spec);
  std::vector<std::string> flags = names_in(spec.flags, flag_names);
  if (legacy.movable) flags.emplace_back("movablekeys");

  reply.array(10);
  reply.bulk(spec.name);
  reply.integer(spec.arity);
  write_statuses(reply, flags);
  for (const int number : {legacy.first, legacy.last, legacy.step}) reply.integer(number);
  write_statuses(reply, names_in(categories_of(spec), acl_category_names, "@"));
  reply.bulks(split(spec.tips), proto::aggregate::set);
  reply.set(key_specs_of(spec).size());
  for (const key_spec& keys : key_specs_of(spec)) write_key_spec(reply, keys);
  const auto children = public_subcommands(described);
  children.empty() ? reply.set(0) : reply.array(children.size());
  for (const command* const child : children) write_command_info(reply, *child);
}

void write_command_docs(reply_writer& reply, const command& described) {
  const command_spec& spec = described.spec;
  const auto children = public_subcommands(described);
  reply.bulk(spec.name);
  reply.map(3U + (spec.syntax.empty() ? 0U : 1U) + (children.empty() ? 0U : 1U));
  reply.field("summary", spec.summary);
  reply.field("since", spec.since);
  reply.field("group", group_names[static_cast<std::size_t>(spec.group)]);
  if (!spec.syntax.empty()) write_arguments(reply, parse_syntax(spec.syntax));
  if (children.empty()) return;
  reply.bulk("subcommands");
  reply.map(children.size());
  for (const command* const child : children) write_command_docs(reply, *child);
}

}  // namespace strandkv::store
