#pragma once

// What the files of this family, and the geo commands, share.

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "store/dispatch/handler.hpp"
#include "store/types/sorted_set/sorted_set.hpp"

namespace strandkv::store {

class blocked_clients;

void add_sorted_set_member_commands(command_table& table);
void add_sorted_set_range_commands(command_table& table);
void add_sorted_set_pop_commands(command_table& table, blocked_clients& blocking);
void add_sorted_set_algebra_commands(command_table& table);

struct scoring_options {
  bool only_new = false;
  bool only_existing = false;
  bool only_greater = false;
  bool only_less = false;
  bool count_changed = false;
  bool increment = false;
};

/// Does what ZADD does once its arguments are read, and replies.
void add_scored_members(command_context& context, reply_writer& reply, std::string_view name,
                        std::span<const scored_member> items, const scoring_options& options);

/// Overwrites a key with `result`, or deletes it if that is empty, and replies with the size.
void store_sorted_set(command_context& context, reply_writer& reply, std::string_view name,
                      std::unique_ptr<sorted_set> result, std::string_view event);

/// Writes a list of members, with or without their scores: construct it, then call it `count` times.
class member_list_writer {
 public:
  member_list_writer(reply_writer& reply, std::size_t count, bool with_scores)
      : reply_{reply}, with_scores_{with_scores} {
    with_scores ? reply.pairs(count) : reply.array(count);
  }

  void operator()(const scored_member& item) const {
    if (with_scores_) reply_.pair();
    reply_.bulk(item.member);
    if (with_scores_) reply_.real(item.score);
  }

 private:
  reply_writer& reply_;
  bool with_scores_;
};

/// Nothing for a missing key.
inline std::optional<double> score_in(const typed_value<sorted_set>& set, std::string_view member) {
  return set ? set->score_of(member) : std::nullopt;
}

}  // namespace strandkv::store
