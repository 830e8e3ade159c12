#include <array>

#include "store/dispatch/handler.hpp"
#include "store/server/administration.hpp"

namespace strandkv::store {
namespace {

constexpr std::string_view without_cluster = "Answers that there is no cluster.";

void refuse_cluster(command_context& /*context*/, arg_reader& /*args*/, reply_writer& reply) {
  reply.error("ERR This instance has cluster support disabled");
}

constexpr command_spec cluster_query(std::string_view name, std::string_view since, std::string_view tips = {}) {
  return {.name = name,
          .summary = without_cluster,
          .since = since,
          .group = command_group::cluster,
          .arity = 2,
          .flags = flag::loading | flag::stale,
          .tips = tips};
}

constexpr command_spec cluster_switch(std::string_view name, command_flag flags) {
  return {.name = name,
          .summary = without_cluster,
          .since = "3.0.0",
          .group = command_group::cluster,
          .arity = 1,
          .flags = flags | flag::fast,
          .acl = acl_category::connection};
}

/// What clients send to find out whether there is a cluster, or because they assume one.
constexpr auto cluster_specs = std::to_array<command_spec>({
    {.name = "cluster", .summary = without_cluster, .since = "3.0.0", .group = command_group::cluster, .arity = -2},
    {.name = "cluster|keyslot",
     .syntax = "key",
     .summary = without_cluster,
     .since = "3.0.0",
     .group = command_group::cluster,
     .arity = 3,
     .flags = flag::loading | flag::stale},
    {.name = "cluster|reset",
     .syntax = "[HARD | SOFT]",
     .summary = without_cluster,
     .since = "3.0.0",
     .group = command_group::cluster,
     .arity = -2,
     .flags = flag::admin | flag::noscript | flag::stale},
    cluster_query("cluster|help", "5.0.0"),
    cluster_query("cluster|info", "3.0.0", "nondeterministic_output"),
    cluster_query("cluster|links", "7.0.0", "nondeterministic_output"),
    cluster_query("cluster|myid", "3.0.0"),
    cluster_query("cluster|myshardid", "7.2.0", "nondeterministic_output"),
    cluster_query("cluster|nodes", "3.0.0", "nondeterministic_output"),
    cluster_query("cluster|shards", "7.0.0", "nondeterministic_output"),
    cluster_query("cluster|slots", "3.0.0", "nondeterministic_output"),
    cluster_switch("asking", flag::none),
    cluster_switch("readonly", flag::loading | flag::stale),
    cluster_switch("readwrite", flag::loading | flag::stale),
});

}  // namespace

void add_cluster_commands(command_table& commands) {
  for (const command_spec& spec : cluster_specs) commands.add_command(spec, refuse_cluster);
}

}  // namespace strandkv::store
