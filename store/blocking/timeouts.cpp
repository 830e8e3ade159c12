#include <cmath>

#include "store/blocking/blocked_clients.hpp"

namespace strandkv::store {
namespace {

constexpr std::string_view timeout_out_of_range = "ERR timeout is out of range";

unix_ms deadline_after(arg_reader& args, std::int64_t milliseconds, unix_ms now) {
  if (milliseconds < 0) args.fail("ERR timeout is negative");
  if (milliseconds > never - now) args.fail(timeout_out_of_range);
  return milliseconds == 0 || args.failed() ? never : now + milliseconds;
}

}  // namespace

unix_ms deadline_after_seconds(arg_reader& args, std::string_view timeout, unix_ms now) {
  const double milliseconds = std::ceil(1000 * args.to_real(timeout, "ERR timeout is not a float or out of range"));
  if (milliseconds >= 0x1p63) args.fail(timeout_out_of_range);
  return args.failed() ? never : deadline_after(args, static_cast<std::int64_t>(std::max(milliseconds, -1.0)), now);
}

unix_ms deadline_after_milliseconds(arg_reader& args, std::string_view timeout, unix_ms now) {
  return deadline_after(args, args.to_integer(timeout, "ERR timeout is not an integer or out of range"), now);
}

}  // namespace strandkv::store
