// The commands that name members, sample them or scan them.

#include <cmath>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <fmt/format.h>

#include "store/commands/scanning/sampling.hpp"
#include "store/commands/scanning/scan.hpp"
#include "store/commands/sorted_sets/sorted_set_commands.hpp"

namespace strandkv::store {
namespace {

scoring_options read_scoring_options(arg_reader& args, bool increment) {
  scoring_options options{.increment = increment};
  while (args.more()) {
    if (args.accept("NX")) {
      options.only_new = true;
    } else if (args.accept("XX")) {
      options.only_existing = true;
    } else if (args.accept("GT")) {
      options.only_greater = true;
    } else if (args.accept("LT")) {
      options.only_less = true;
    } else if (args.accept("CH")) {
      options.count_changed = true;
    } else if (args.accept("INCR")) {
      options.increment = true;
    } else {
      break;
    }
  }
  if (args.remaining() == 0 || args.remaining() % 2 != 0) args.fail(errors::syntax);
  if (options.only_new && options.only_existing) args.fail("ERR XX and NX options at the same time are not compatible");
  if (int{options.only_new} + int{options.only_greater} + int{options.only_less} > 1) {
    args.fail("ERR GT, LT, and/or NX options at the same time are not compatible");
  }
  if (options.increment && args.remaining() > 2) args.fail("ERR INCR option supports a single increment-element pair");
  return options;
}

template <bool Increment>
void zadd(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  const scoring_options options = read_scoring_options(args, Increment);
  boost::container::small_vector<scored_member, 8> items;
  while (args.more()) {
    const double score = args.real();
    items.push_back({args.next(), score});
  }
  if (args.failed()) return reply.error(args.error());
  add_scored_members(context, reply, name, {items.data(), items.size()}, options);
}
constexpr command_declaration zadd_command{
    zadd<false>,
    {.name = "zadd",
     .syntax = "key [NX | XX] [GT | LT] [CH] [INCR] score member [score member ...]",
     .summary = "Gives members of a sorted set their scores, adding those that are new.",
     .since = "1.2.0",
     .group = command_group::sorted_set,
     .arity = -4,
     .flags = flag::write | flag::denyoom | flag::fast,
     .keys = {key_at(1, key_use::rw | key_use::update)},
     .element = -1}};
constexpr command_declaration zincrby_command{zadd<true>,
                                              {.name = "zincrby",
                                               .syntax = "key increment member",
                                               .summary = "Adds to a member's score, which starts at zero.",
                                               .since = "1.2.0",
                                               .group = command_group::sorted_set,
                                               .arity = 4,
                                               .flags = flag::write | flag::denyoom | flag::fast,
                                               .keys = {key_at(1, key_use::modify)},
                                               .element = 3}};

void zrem(command_context& context, arg_reader& args, reply_writer& reply) {
  key_editor key = context.db().edit(args.next());
  if (key.holds_other_than(value_type::sorted_set)) return reply.error(errors::wrong_type);
  std::size_t removed = 0;
  if (auto* const set = key.find<sorted_set>()) {
    for (const std::string_view member : args.take_rest()) removed += set->erase(member) ? 1U : 0U;
  }
  if (removed > 0) key.changed(event_class::sorted_set, "zrem");
  reply.integer(removed);
}
constexpr command_declaration zrem_command{zrem,
                                           {.name = "zrem",
                                            .syntax = "key member [member ...]",
                                            .summary = "Removes members from a sorted set.",
                                            .since = "1.2.0",
                                            .group = command_group::sorted_set,
                                            .arity = -3,
                                            .flags = flag::write | flag::fast,
                                            .keys = {key_at(1, key_use::rw | key_use::remove)},
                                            .element = 2}};

void zcard(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto set = context.db().read<sorted_set>(args.next());
  if (set.wrong_type()) return reply.error(errors::wrong_type);
  reply.integer(set ? set->size() : 0);
}
constexpr command_declaration zcard_command{zcard,
                                            {.name = "zcard",
                                             .syntax = "key",
                                             .summary = "Counts the members of a sorted set.",
                                             .since = "1.2.0",
                                             .group = command_group::sorted_set,
                                             .arity = 2,
                                             .flags = flag::readonly | flag::fast,
                                             .keys = {key_at(1, key_use::ro)}}};

template <bool Several>
void zscore(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto set = context.db().read<sorted_set>(args.next());
  if (set.wrong_type()) return reply.error(errors::wrong_type);
  if (Several) reply.array(args.remaining());
  for (const std::string_view member : args.rest()) {
    std::optional<double> score = score_in(set, member);
    score ? reply.real(*score) : reply.null();
  }
}
constexpr command_declaration zscore_command{zscore<false>,
                                             {.name = "zscore",
                                              .syntax = "key member",
                                              .summary = "Gives a member's score.",
                                              .since = "1.2.0",
                                              .group = command_group::sorted_set,
                                              .arity = 3,
                                              .flags = flag::readonly | flag::fast,
                                              .keys = {key_at(1, key_use::read)},
                                              .element = 2}};
constexpr command_declaration zmscore_command{zscore<true>,
                                              {.name = "zmscore",
                                               .syntax = "key member [member ...]",
                                               .summary = "Gives the scores of several members.",
                                               .since = "6.2.0",
                                               .group = command_group::sorted_set,
                                               .arity = -3,
                                               .flags = flag::readonly | flag::fast,
                                               .keys = {key_at(1, key_use::read)},
                                               .element = 2}};

template <rank_order Order>
void zrank(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto [name, member] = args.take<2>();
  if (args.remaining() > 1) return reply.error(errors::wrong_arity(context.name()));
  const bool with_score = args.accept("WITHSCORE");
  args.expect_end();
  if (args.failed()) return reply.error(args.error());

  const auto set = context.db().read<sorted_set>(name);
  if (set.wrong_type()) return reply.error(errors::wrong_type);
  const std::optional<member_place> place = set ? set->find(member) : std::nullopt;
  if (!place) return with_score ? reply.null_array() : reply.null();
  const std::size_t rank = set->rank_of(*place);
  if (with_score) reply.array(2);
  reply.integer(Order == rank_order::ascending ? rank : set->size() - 1 - rank);
  if (with_score) reply.real(place->score());
}
constexpr command_declaration zrank_command{zrank<rank_order::ascending>,
                                            {.name = "zrank",
                                             .syntax = "key member [WITHSCORE]",
                                             .summary = "Gives a member's place, counted from the lowest score.",
                                             .since = "2.0.0",
                                             .group = command_group::sorted_set,
                                             .arity = -3,
                                             .flags = flag::readonly | flag::fast,
                                             .keys = {key_at(1, key_use::read)},
                                             .element = 2}};
constexpr command_declaration zrevrank_command{zrank<rank_order::descending>,
                                               {.name = "zrevrank",
                                                .syntax = "key member [WITHSCORE]",
                                                .summary = "Gives a member's place, counted from the highest score.",
                                                .since = "2.0.0",
                                                .group = command_group::sorted_set,
                                                .arity = -3,
                                                .flags = flag::readonly | flag::fast,
                                                .keys = {key_at(1, key_use::read)},
                                                .element = 2}};

struct scored_sample_source {
  using element = scored_member;

  std::size_t size() const { return set.size(); }
  element draw(random_source& random) const { return set.place_at(random.below(size())).item(); }
  template <class Visit>
  void for_each(const Visit& visit) const {
    set.for_each(visit);
  }
  static std::string_view name_of(const element& item) { return item.member; }
  static std::size_t value_size(const element& item) { return sizeof(item.score); }
  static void write_value(reply_writer& reply, const element& item) { reply.real(item.score); }

  const sorted_set& set;
};

void zrandmember(command_context& context, arg_reader& args, reply_writer& reply) {
  const std::string_view name = args.next();
  const std::optional<sample_request> request =
      args.more() ? std::optional{read_sample_request(args, "WITHSCORES")} : std::nullopt;
  if (args.failed()) return reply.error(args.error());

  const auto set = context.db().read<sorted_set>(name);
  if (set.wrong_type()) return reply.error(errors::wrong_type);
  if (!set) return request ? reply.array(0) : reply.null();
  const scored_sample_source source{*set};
  if (!request) return reply.bulk(source.draw(context.keys().random()).member);
  reply_with_sample(context, reply, source, *request);
}
constexpr command_declaration zrandmember_command{zrandmember,
                                                  {.name = "zrandmember",
                                                   .syntax = "key [count [WITHSCORES]]",
                                                   .summary = "Picks members of a sorted set at random.",
                                                   .since = "6.2.0",
                                                   .group = command_group::sorted_set,
                                                   .arity = -2,
                                                   .flags = flag::readonly,
                                                   .keys = {key_at(1, key_use::read)},
                                                   .tips = "nondeterministic_output"}};

void zscan(command_context& context, arg_reader& args, reply_writer& reply) {
  const auto step = [](const sorted_set& set, std::uint64_t cursor, const scan_options& options, scan_page& page) {
    std::vector<scored_member> found;
    const std::uint64_t next_cursor = set.scan(cursor, options.count, found);
    for (const auto& [member, score] : found) {
      if (!options.matches(member)) continue;
      page.add(member);
      // Here alone, and only for a large set, Redis spells a score with 17 digits.
      set.is_packed() ? page.add(number_text{score}) : page.add(fmt::format("{:.17g}", score));
    }
    return next_cursor;
  };
  scan_collection<sorted_set>(context, args, reply, step);
}
constexpr command_declaration zscan_command{
    zscan,
    {.name = "zscan",
     .syntax = "key cursor [MATCH pattern] [COUNT count]",
     .summary = "Walks through the members and scores of a sorted set, some at a time.",
     .since = "2.8.0",
     .group = command_group::sorted_set,
     .arity = -3,
     .flags = flag::readonly,
     .keys = {key_at(1, key_use::read)},
     .tips = "nondeterministic_output"}};

}  // namespace

void add_scored_members(command_context& context, reply_writer& reply, std::string_view name,
                        std::span<const scored_member> items, const scoring_options& options) {
  key_editor key = context.db().edit(name);
  if (key.holds_other_than(value_type::sorted_set)) return reply.error(errors::wrong_type);
  if (options.only_existing && !key.exists()) return options.increment ? reply.null() : reply.integer(0);

  auto& set = key.obtain<sorted_set>();
  set.prepare_for(items.size());
  std::size_t added = 0;
  std::size_t moved = 0;
  std::optional<double> accepted_score;
  for (scored_member item : items) {
    const std::optional<member_place> place = set.find(item.member);
    if (place ? options.only_new : options.only_existing) continue;
    if (place) {
      const double old_score = place->score();
      if (options.increment) item.score += old_score;
      if (std::isnan(item.score)) return reply.error("ERR resulting score is not a number (NaN)");
      if ((options.only_greater && item.score <= old_score) || (options.only_less && item.score >= old_score)) continue;
      if (item.score != old_score) {
        set.rescore(*place, item);
        ++moved;
      }
    } else {
      set.insert(item);
      ++added;
    }
    accepted_score = item.score;
  }

  if (added + moved > 0) key.changed(event_class::sorted_set, options.increment ? "zincr" : "zadd");
  if (options.increment) return accepted_score ? reply.real(*accepted_score) : reply.null();
  reply.integer(options.count_changed ? added + moved : added);
}

void add_sorted_set_member_commands(command_table& table) {
  table.add(zadd_command, zincrby_command, zrem_command, zcard_command, zscore_command, zmscore_command, zrank_command,
            zrevrank_command, zrandmember_command, zscan_command);
}

}  // namespace strandkv::store
