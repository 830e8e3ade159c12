#include "store/dispatch/request_runner.hpp"

#include "proto/short_copy.hpp"
#include "store/keyspace/prefetcher.hpp"

namespace strandkv::store {
namespace {

constexpr std::size_t most_requests = 64;
constexpr std::int64_t mebibyte = std::int64_t{1024} * 1024;

/// A web page can make a browser send commands in the body of a request to a local port.
bool looks_like_http(std::string_view name) {
  return equals_ignoring_case(name, "post") || equals_ignoring_case(name, "host:");
}

std::string_view element_of(const command_spec& spec, arguments words) {
  const auto index = static_cast<std::size_t>(spec.element < 0 ? std::ssize(words) + spec.element : spec.element);
  return spec.element != 0 && index < words.size() ? words[index] : std::string_view{};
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

request_runner::result request_runner::run_batch(session& client, proto::request_parser& parser, std::string_view input,
                                                 std::size_t output_room) {
  using enum proto::parse_result::kind;
  const auto ending = parse_batch(client, parser, input);
  // A malformed request is met again once it comes first, as the commands before it may change the limits.
  if (ending == malformed && batch_.empty()) {
    client.replies().error(parser.error());
    calls_.count_error(client.replies());
    client.set_state(session_state::closing);
    return {};
  }
  if (parsed_.words.size() > 3) prefetch_keys(client);

  calls_.begin_batch();
  client.active_at = keys_.now();
  std::size_t consumed = 0;
  for (const request& next : batch_) {
    if (next.word_count > 0) {
      const arguments words = words_of(next);
      if (next.target == nullptr && looks_like_http(words[0])) {
        client.set_state(session_state::killed);
      } else {
        calls_.submit(client, next.target, words, !is_timed_with_next(next, consumed));
      }
    }
    if (client.state() != session_state::deferred) consumed = next.end;
    if (!takes_commands(client) || calls_.batch_is_long() || client.output_size() > output_room) break;
  }

  const bool ran_all = batch_.empty() || consumed == batch_.back().end;
  if (!ran_all) parser.reset();
  return {.consumed = consumed, .needs_input = ran_all && (ending == incomplete || consumed == input.size())};
}

proto::parse_result::kind request_runner::parse_batch(const session& client, proto::request_parser& parser,
                                                      std::string_view input) {
  constexpr std::size_t most_words_kept = std::size_t{64} * 1024;
  if (parsed_.words.capacity() > most_words_kept) parsed_ = {};
  parsed_.clear();
  batch_.clear();
  const proto::request_limits limits{.bulk_length = *max_bulk_length_, .authenticated = client.authenticated};
  for (std::size_t end = 0; batch_.size() < most_requests;) {
    const std::size_t first_word = parsed_.words.size();
    const proto::parse_result found = parser.parse(input.substr(end), limits, parsed_);
    if (found.status != proto::parse_result::kind::complete) return found.status;
    end += found.length;
    const arguments words = arguments{parsed_.words}.subspan(first_word);
    const command* const target = words.empty() ? nullptr : find_target(words);
    batch_.push_back({.first_word = first_word, .word_count = words.size(), .end = end, .target = target});
  }
  return proto::parse_result::kind::complete;
}

bool request_runner::is_timed_with_next(const request& parsed, std::size_t start) const {
  // Reading the clock takes a noticeable part of an instant command, so a run of one such command is timed in eights.
  constexpr std::size_t run_length = 8;
  constexpr std::size_t longest_short_request = 256;
  const auto following = static_cast<std::size_t>(&parsed - batch_.data()) + 1;
  if (following % run_length == 0 || following == batch_.size() || parsed.target == nullptr) return false;
  return batch_[following].target == parsed.target && parsed.target->is(command_flag::instant) &&
         batch_[following].end - start <= 2 * longest_short_request;
}

const command* request_runner::find_target(arguments words) const {
  // A pipeline mostly repeats one command.
  const command* const last = batch_.empty() ? nullptr : batch_.back().target;
  const bool repeats = last != nullptr && last->parent == nullptr && last->subcommands.empty() &&
                       proto::short_equal(parsed_.words[batch_.back().first_word], words[0]);
  return repeats ? last : commands_.find(words);
}

void request_runner::prefetch_keys(const session& client) const {
  prefetcher ahead{*keys_[client.database].shared_table()};
  for (const request& next : batch_) {
    if (next.target == nullptr) continue;
    const arguments words = words_of(next);
    const key_range range = next.target->spec.keys[0].locate(words).value_or(key_range{});
    for (std::size_t index = range.first; index < range.end && !ahead.full(); index += range.step) {
      ahead.add(words[index], element_of(next.target->spec, words));
    }
  }
  ahead.finish();
}

}  // namespace strandkv::store
