#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/settings/formats.hpp"
#include "proto/inline_words.hpp"
#include "store/support/text.hpp"

namespace strandkv::app {
namespace {

using json = nlohmann::ordered_json;

std::string origin_of_key(std::string_view source, std::string_view key) {
  return fmt::format("{}, key {}", source, proto::quote_word(key));
}

json parse_document(std::string_view text, std::string_view source) try {
  std::set<std::string> seen;
  const auto refuse_repeats = [&](int depth, json::parse_event_t event, const json& parsed) {
    if (depth == 1 && event == json::parse_event_t::key && !seen.insert(parsed.get<std::string>()).second) {
      throw settings_error{origin_of_key(source, parsed.get<std::string>()), "it is given twice"};
    }
    return true;
  };
  return json::parse(text, refuse_repeats, /*allow_exceptions=*/true, /*ignore_comments=*/true);
} catch (const json::exception& failure) {
  // The library's message starts with its own code, and may end with text of the file, which could be a password.
  std::string_view why = failure.what();
  why.remove_prefix(why.find("] ") + 2);
  throw settings_error{std::string{source}, std::string{why.substr(0, why.find("; last read"))}};
}

std::string text_of(const json& value, const std::string& origin) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number()) return value.dump();
  throw settings_error{origin, "a value is a string, a number, true, false, or an array of these"};
}

}  // namespace

std::vector<setting> parse_json(std::string_view text, std::string_view source) {
  const json document = parse_document(text, source);
  if (!document.is_object()) throw settings_error{std::string{source}, "expected one JSON object of settings"};

  std::vector<setting> found;
  for (const auto& [name, value] : document.items()) {
    const std::string origin = origin_of_key(source, name);
    if (!value.is_array()) {
      found.push_back({name, text_of(value, origin), origin});
    } else if (store::equals_ignoring_case(name, "include")) {
      for (const json& path : value) found.push_back({name, text_of(path, origin), origin});
    } else {
      setting& list = found.emplace_back(setting{name, "", origin, value.size()});
      for (const json& word : value) list.value += (list.value.empty() ? "" : " ") + text_of(word, origin);
    }
  }
  return found;
}

}  // namespace strandkv::app
