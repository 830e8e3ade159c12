#include "store/commands/scanning/scan.hpp"

#include <algorithm>
#include <charconv>

#include "store/support/glob.hpp"

namespace strandkv::store {
namespace {

/// Takes what C's strtoull takes, as Redis does, except for a plainly written negative number.
std::optional<std::uint64_t> parse_cursor(std::string_view text) {
  if (proto::parse_integer(text).value_or(0) < 0) return std::nullopt;
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n\v\f\r"), text.size()));
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  std::uint64_t cursor = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), cursor);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return negative ? 0 - cursor : cursor;
}

}  // namespace

bool scan_options::matches(std::string_view name) const {
  return !pattern || *pattern == "*" || glob_matches(*pattern, name);
}

std::uint64_t read_cursor(arg_reader& args) {
  const std::optional<std::uint64_t> cursor = parse_cursor(args.next());
  if (!cursor) args.fail("ERR invalid cursor");
  return cursor.value_or(0);
}

scan_options read_scan_options(arg_reader& args, scan_target target) {
  scan_options options;
  while (args.more()) {
    if (args.accept("COUNT", 1)) {
      const std::int64_t count = args.integer();
      if (count < 1) args.fail(errors::syntax);
      options.count = static_cast<std::size_t>(count);
    } else if (args.accept("MATCH", 1)) {
      options.pattern = args.next();
    } else if (target == scan_target::keys && args.accept("TYPE", 1)) {
      options.type = args.next();
    } else if (args.accept("NOVALUES")) {
      if (target != scan_target::fields) args.fail("ERR NOVALUES option can only be used in HSCAN");
      options.with_values = false;
    } else {
      args.fail(errors::syntax);
    }
  }
  return options;
}

void scan_page::send(reply_writer& reply, std::uint64_t next_cursor) const {
  reply.array(2);
  reply.bulk(std::to_string(next_cursor));
  reply.array(sizes_.size());
  std::string_view rest = bytes_;
  for (const std::size_t size : sizes_) {
    reply.bulk(rest.substr(0, size));
    rest.remove_prefix(size);
  }
}

}  // namespace strandkv::store
