#include "store/commands/strings/conditions.hpp"

#include <fmt/core.h>

#include "store/support/hash_bytes.hpp"

namespace strandkv::store {

std::string digest_of_text(std::string_view text) { return fmt::format("{:016x}", hash_bytes(text, 0)); }

bool presence_condition::accept(arg_reader& args) {
  if (args.accept("NX"))
    must_be_missing_ = true;
  else if (args.accept("XX"))
    must_exist_ = true;
  else
    return false;
  if (must_be_missing_ && must_exist_) args.fail(errors::syntax);
  return true;
}

bool value_condition::accept(arg_reader& args) {
  const kind earlier = kind_;
  if (args.accept("IFEQ", 1))
    kind_ = kind::equal;
  else if (args.accept("IFNE", 1))
    kind_ = kind::unequal;
  else if (args.accept("IFDEQ", 1))
    kind_ = kind::equal_digest;
  else if (args.accept("IFDNE", 1))
    kind_ = kind::unequal_digest;
  else
    return false;
  if (earlier != kind::none && earlier != kind_) args.fail(errors::syntax);
  operand_ = args.next();
  return true;
}

bool value_condition::has_bad_digest() const { return compares_digests() && operand_.size() != 16; }

bool value_condition::matches(std::string_view text) const {
  return compares_digests() ? equals_ignoring_case(digest_of_text(text), operand_) : text == operand_;
}

}  // namespace strandkv::store
