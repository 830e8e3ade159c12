#include "store/introspection/redaction.hpp"

namespace strandkv::store {

std::vector<std::string_view> redacted_words(const call& shown, const setting_registry& settings) {
  std::vector<std::string_view> words(shown.words.begin(), shown.words.end());
  const auto hide = [&words](std::size_t first, std::size_t count) {
    for (std::size_t index = first; index < words.size() && index - first < count; ++index) words[index] = "(redacted)";
  };
  const std::string_view name = shown.target.spec.name;
  if (name == "acl|dryrun") hide(4, words.size());
  if (name == "auth") hide(1, words.size());
  if (name == "acl|setuser" || name == "acl|getuser" || name == "acl|deluser") hide(2, words.size());
  // Clients ask COMMAND GETKEYS about a whole MIGRATE, credentials included.
  if (name == "hello" || name == "migrate" || name.starts_with("command|getkeys")) {
    for (std::size_t index = name == "hello" ? 1 : 6; index < words.size(); ++index) {
      if (equals_ignoring_case(shown.words[index], "AUTH")) hide(index + 1, name == "hello" ? 2 : 1);
      if (equals_ignoring_case(shown.words[index], "AUTH2")) hide(index + 1, 2);
    }
  }
  // Every word is tried, since in a call that has lost one, names and values have changed places.
  for (std::size_t index = 2; name == "config|set" && index < words.size(); ++index) {
    const setting* const changed = settings.find(shown.words[index]);
    if (changed != nullptr && changed->spec().secret) hide(index + 1, 1);
  }
  return words;
}

}  // namespace strandkv::store
