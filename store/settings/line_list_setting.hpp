#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/inline_words.hpp"
#include "store/settings/setting.hpp"

namespace strandkv::store {

/// A setting of which each line in a file is an entry of its own, such as `user`. Its owner keeps the entries.
class line_list_setting final : public setting {
 public:
  using add_line = std::function<refusal(const std::vector<std::string_view>& words)>;

  /// `lines` gives the entries, each ended by a line break.
  line_list_setting(setting_registry& registry, setting_spec spec, add_line add, std::function<std::string()> lines)
      : setting{registry, as_line_list(spec)}, add_{std::move(add)}, lines_{std::move(lines)} {}

  std::string text() const override { return lines_(); }

 private:
  static setting_spec as_line_list(setting_spec spec) {
    spec.change = mutability::start_up;
    spec.many_words = spec.hidden = true;
    return spec;
  }

  refusal parse(std::string_view line) override {
    std::vector<std::string_view> words;
    std::deque<std::string> unquoted;
    return proto::split_inline_words(line, words, unquoted) ? add_(words) : "unbalanced quotes";
  }

  add_line add_;
  std::function<std::string()> lines_;
};

}  // namespace strandkv::store
