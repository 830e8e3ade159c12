#pragma once

// What SCAN, HSCAN, SSCAN and ZSCAN share.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/dispatch/handler.hpp"

namespace strandkv::store {

/// Decides which options there are: TYPE is for keys, and NOVALUES for fields.
enum class scan_target : std::uint8_t { keys, fields, members };

struct scan_options {
  std::size_t count = 10;
  std::optional<std::string_view> pattern{};
  std::optional<std::string_view> type{};
  bool with_values = true;

  bool matches(std::string_view name) const;
  /// No key has a type that is unknown.
  bool matches(value_type found) const { return !type || equals_ignoring_case(*type, name_of(found)); }
};

std::uint64_t read_cursor(arg_reader& args);
/// Reads all the remaining words.
scan_options read_scan_options(arg_reader& args, scan_target target);

/// Keeps copies of what one step found, because the reply starts with the cursor, which is known last.
class scan_page {
 public:
  void add(std::string_view word) {
    bytes_ += word;
    sizes_.push_back(word.size());
  }
  void send(reply_writer& reply, std::uint64_t next_cursor) const;

 private:
  std::string bytes_;
  std::vector<std::size_t> sizes_;
};

/// The whole of a command `key cursor [options]`. `step(items, cursor, options, page)` adds to the page what matches,
/// and returns the next cursor.
template <class Collection, class Step>
void scan_collection(command_context& context, arg_reader& args, reply_writer& reply, const Step& step) {
  const std::string_view key = args.next();
  const std::uint64_t cursor = read_cursor(args);
  if (args.failed()) return reply.error(args.error());

  const auto items = context.db().read<Collection>(key);
  if (items.wrong_type()) return reply.error(errors::wrong_type);
  scan_page page;
  // Redis reads the options only if the key exists.
  if (!items) return page.send(reply, 0);
  const scan_options options =
      read_scan_options(args, Collection::kind == value_type::hash ? scan_target::fields : scan_target::members);
  if (args.failed()) return reply.error(args.error());
  const std::uint64_t next_cursor = step(*items, cursor, options, page);
  page.send(reply, next_cursor);
}

}  // namespace strandkv::store
