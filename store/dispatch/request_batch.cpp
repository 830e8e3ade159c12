#include "store/dispatch/request_batch.hpp"

#include "proto/short_copy.hpp"

namespace strandkv::store {

void request_batch::parse(proto::request_parser& parser, std::string_view input, const proto::request_limits& limits) {
  using enum proto::parse_result::kind;
  clear();
  known_names names{};
  for (std::size_t end = 0; requests_.size() < most_ || end == input.size();) {
    const std::size_t first_word = parsed_.words.size();
    proto::parse_result found = parser.parse({input.data() + end, input.size() - end}, limits, parsed_);
    ending_ = found.status;
    if (ending_ != complete) return;
    end += found.length;
    arguments words = arguments{parsed_.words}.subspan(first_word);
    requests_.push_back({.target = words.empty() ? nullptr : find_target(words, names),
                         .first_word = first_word,
                         .word_count = words.size(),
                         .end = end});
  }
}

void request_batch::clear() {
  constexpr std::size_t most_words_kept = 64UZ * 1024;
  if (parsed_.words.capacity() > most_words_kept) parsed_ = {};
  parsed_.clear();
  requests_.clear();
}

const command* request_batch::find_target(arguments words, known_names& names) const {
  const std::string_view name = words[0];
  if (name.empty()) return nullptr;
  // A pipeline repeats a few commands, spelled the same each time.
  known_name& known = names[(name.size() + static_cast<unsigned char>(name.front())) % names.size()];
  if (proto::short_equal(known.name, name)) return known.target;
  const command* const target = (commands_.*find_)(words);
  if (target != nullptr && target->parent == nullptr && target->subcommands.empty()) known = {name, target};
  return target;
}

}  // namespace strandkv::store
