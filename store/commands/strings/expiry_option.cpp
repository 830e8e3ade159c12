#include "store/commands/strings/expiry_option.hpp"

#include <optional>

namespace strandkv::store {
namespace {

std::optional<time_form> accept_time_form(arg_reader& args) {
  if (args.accept("EX", 1)) return time_form::seconds;
  if (args.accept("PX", 1)) return time_form::milliseconds;
  if (args.accept("EXAT", 1)) return time_form::unix_seconds;
  if (args.accept("PXAT", 1)) return time_form::unix_milliseconds;
  return std::nullopt;
}

}  // namespace

bool expiry_option::accept(arg_reader& args) {
  if (const std::optional<time_form> form = accept_time_form(args)) {
    if (timed_ && form_ != *form) args.fail(errors::syntax);
    timed_ = true;
    form_ = *form;
    amount_ = args.next();
  } else if (args.accept(timeless_word_)) {
    timeless_ = true;
  } else {
    return false;
  }
  if (timed_ && timeless_) args.fail(errors::syntax);
  return true;
}

unix_ms expiry_option::parse_deadline(arg_reader& args, const command_context& context) const {
  const std::int64_t amount = args.to_integer(amount_);
  std::optional<unix_ms> deadline = deadline_from(amount, form_, context.now());
  if (amount > 0 && deadline) return *deadline;
  args.fail(errors::invalid_expire_time(context.name()));
  return never;
}

void log_as_set(command_context& context, std::string_view key, std::string_view text, unix_ms deadline, bool kept) {
  if (!context.logging()) return;
  if (kept) return context.log_as({"SET", key, text, "KEEPTTL"});
  if (deadline == never) return context.log_as({"SET", key, text});
  context.log_as({"SET", key, text, "PXAT", proto::number_text{deadline}});
}

}  // namespace strandkv::store
