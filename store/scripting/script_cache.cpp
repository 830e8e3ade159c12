#include "store/scripting/script_cache.hpp"

#include <iterator>

namespace strandkv::store {
namespace {

constexpr std::size_t most_evictable_scripts = 500;

}  // namespace

const cached_script* script_cache::add(std::string_view source, tenure wanted, arg_reader& args) {
  if (const auto found = by_source_.find(source); found != by_source_.end()) return note_use(found->second, wanted);
  if (const refusal refused = compile(source)) {
    args.fail(*refused);
    return nullptr;
  }
  const cached_script* const script = note_use(std::prev(evictable_.end()), wanted);
  if (evictable_.size() > most_evictable_scripts) evict_oldest();
  return script;
}

refusal script_cache::compile(std::string_view source) {
  script_header header;
  if (refusal refused = read_script_header(source, header)) return refused;
  lua::function_handle code;
  if (const refusal refused = interpreter_.compile(header.body, code)) {
    return "ERR Error compiling script (new function): " + *refused;
  }
  const auto script = evictable_.insert(
      evictable_.end(),
      {.source = std::string{source}, .digest = sha1_digest{source}, .flags = header.flags, .code = std::move(code)});
  by_source_.emplace(script->source, script);
  by_digest_.emplace(script->digest.text(), script);
  source_bytes_ += source.size();
  return std::nullopt;
}

void script_cache::evict_oldest() {
  const cached_script& oldest = evictable_.front();
  by_source_.erase(oldest.source);
  by_digest_.erase(oldest.digest.text());
  source_bytes_ -= oldest.source.size();
  evictable_.pop_front();
  ++evictions_;
}

const cached_script* script_cache::note_use(script_list::iterator script, tenure wanted) {
  if (!script->pinned) {
    script->pinned = wanted == tenure::pinned;
    script_list& destination = script->pinned ? pinned_ : evictable_;
    destination.splice(destination.end(), evictable_, script);
  }
  return &*script;
}

script_cache::index::const_iterator script_cache::locate(std::string_view digest) const {
  const auto found = by_digest_.find(digest);
  return found != by_digest_.end() || digest.size() != sha1_digest::length ? found : by_digest_.find(to_lower(digest));
}

const cached_script* script_cache::find(std::string_view digest) const {
  const auto found = locate(digest);
  return found == by_digest_.end() ? nullptr : &*found->second;
}

const cached_script* script_cache::use(std::string_view digest) {
  const auto found = locate(digest);
  return found == by_digest_.end() ? nullptr : note_use(found->second, tenure::evictable);
}

void script_cache::clear() {
  by_source_ = index{};
  by_digest_ = index{};
  evictable_.clear();
  pinned_.clear();
  source_bytes_ = 0;
  interpreter_.reset();
}

}  // namespace strandkv::store
