#include "store/dispatch/request_runner.hpp"

#include <algorithm>

#include "store/keyspace/prefetcher.hpp"

namespace strandkv::store {
namespace {

constexpr std::int64_t mebibyte = std::int64_t{1024} * 1024;

/// A web page can make a browser send commands in the body of a request to a local port.
bool looks_like_http(std::string_view name) {
  return equals_ignoring_case(name, "post") || equals_ignoring_case(name, "host:");
}

/// The field or member that a command looks for in its key's collection; empty if it declares none.
std::string_view element_of(const command_spec& spec, arguments words) {
  if (spec.element == 0) return {};
  const auto index = static_cast<std::size_t>(spec.element < 0 ? std::ssize(words) + spec.element : spec.element);
  return index < words.size() ? words[index] : std::string_view{};
}

/// Reading the clock takes a noticeable part of an instant command, so a run of one such command is timed in eights.
bool is_timed_with_next(std::span<const request_batch::request> requests, std::size_t index) {
  constexpr std::size_t run_length = 8;
  constexpr std::size_t longest_short_pair = 512;
  const command* const target = requests[index].target;
  const std::size_t next = index + 1;
  if (next % run_length == 0 || next == requests.size() || target == nullptr) return false;
  const std::size_t start = index == 0 ? 0 : requests[index - 1].end;
  return requests[next].target == target && target->is(command_flag::instant) &&
         requests[next].end - start <= longest_short_pair;
}

}  // namespace

request_runner::request_runner(const command_table& commands, dispatcher& calls, keyspace& keys,
                               setting_registry& settings)
    : commands_{commands},
      calls_{calls},
      keys_{keys},
      max_bulk_length_{
          settings,
          {.name = "proto-max-bulk-len", .summary = "The longest argument, and the longest string."},
          {.initial = 512 * mebibyte, .min = mebibyte, .max = 4095 * mebibyte, .written_as = notation::bytes}},
      input_limit_{settings,
                   {.name = "client-query-buffer-limit",
                    .summary = "A client is closed once its unprocessed input and queued commands exceed this."},
                   {.initial = 1024 * mebibyte, .min = mebibyte, .written_as = notation::bytes}} {}

std::size_t request_runner::run(session& client, const request_batch& batch, std::size_t output_room) {
  std::span requests = batch.requests();
  // A lone GET or SET has no second key whose wait for memory could overlap with its own.
  constexpr std::size_t words_of_plain_set = 3;
  const bool is_worth_prefetching = batch.word_count() > words_of_plain_set;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    if (index % group_size == 0 && is_worth_prefetching) prefetch_keys(client, batch, index);
    if (index == 0) {
      calls_.begin_batch();
      client.active_at = keys_.now();
    }
    arguments words = batch.words_of(requests[index]);
    const command* const target = requests[index].target;
    if (words.empty()) continue;
    if (target == nullptr && looks_like_http(words[0])) {
      client.set_state(session_state::killed);
    } else {
      calls_.submit(client, target, words, !is_timed_with_next(requests, index));
    }
    if (!takes_commands(client) || calls_.batch_is_long() || client.output_size() > output_room) {
      return client.state() == session_state::deferred ? index : index + 1;
    }
  }
  return requests.size();
}

void request_runner::refuse_malformed(session& client, std::string_view error) {
  client.replies().error(error);
  calls_.count_error(client.replies());
  client.set_state(session_state::closing);
}

void request_runner::prefetch_keys(const session& client, const request_batch& batch, std::size_t first) const {
  prefetcher ahead{*keys_[client.database].shared_table()};
  for (const auto& next : batch.requests().subspan(first, std::min(group_size, batch.requests().size() - first))) {
    if (next.target == nullptr) continue;
    arguments words = batch.words_of(next);
    key_range range = next.target->spec.keys[0].locate(words).value_or(key_range{});
    for (std::size_t index = range.first; index < range.end && !ahead.full(); index += range.step) {
      ahead.add(words[index], element_of(next.target->spec, words));
    }
  }
  ahead.finish();
}

}  // namespace strandkv::store
