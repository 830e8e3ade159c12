#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <string_view>

#include <strandkv/reply.hpp>

namespace strandkv {
namespace {

/// In the order of `reply_error`.
constexpr auto error_prefixes =
    std::to_array<std::string_view>({"ERR", "WRONGTYPE", "OOM", "NOPERM", "NOSCRIPT", "BUSY", "EXECABORT", "NOGROUP",
                                     "BUSYGROUP", "BUSYKEY", "MISCONF"});

/// An `error_code` is only a number, and the exception that a coroutine or a future gets holds nothing else. So the
/// category remembers texts, and a code is a `reply_error` in its low byte and the number of a text above that.
class command_error_category final : public boost::system::error_category {
 public:
  const char* name() const noexcept override { return "strandkv.reply"; }

  std::string message(int code) const override {
    const std::scoped_lock lock{mutex_};
    const auto number = static_cast<std::size_t>(code / kinds);
    if (number > 0 && number <= texts_.size()) return std::string{texts_[number - 1]};
    const auto kind = static_cast<std::size_t>(code % kinds - 1);
    return std::string{error_prefixes[kind < error_prefixes.size() ? kind : 0]} + " the command failed";
  }

  boost::system::error_condition default_error_condition(int code) const noexcept override {
    return {code % kinds, *this};
  }

  int code_for(std::string_view text) const {
    const auto prefix = std::ranges::find(error_prefixes, text.substr(0, text.find(' ')));
    const int kind = prefix == error_prefixes.end() ? 1 : static_cast<int>(prefix - error_prefixes.begin()) + 1;
    return kind + kinds * number_of(text.substr(0, longest_text));
  }

 private:
  static constexpr int kinds = 256;
  static constexpr std::size_t most_texts = 4096;
  static constexpr std::size_t longest_text = 512;

  /// 0 once there is no room for another.
  int number_of(std::string_view text) const {
    const std::scoped_lock lock{mutex_};
    if (const auto known = numbers_.find(text); known != numbers_.end()) return known->second;
    if (texts_.size() == most_texts) return 0;
    const auto added = numbers_.emplace(text, static_cast<int>(texts_.size()) + 1).first;
    texts_.emplace_back(added->first);
    return added->second;
  }

  mutable std::mutex mutex_;
  mutable std::map<std::string, int, std::less<>> numbers_;
  mutable std::vector<std::string_view> texts_;
};

const command_error_category& command_errors() {
  static const command_error_category category;
  return category;
}

}  // namespace

const boost::system::error_category& reply_category() { return command_errors(); }

boost::system::error_code reply::code() const {
  if (type_ != kind::error) return {};
  return {command_errors().code_for(as_string()), command_errors()};
}

}  // namespace strandkv
