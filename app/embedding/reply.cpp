#include <optional>

#include <strandkv/reply.hpp>

#include "proto/numbers.hpp"

namespace strandkv {
namespace {

[[noreturn]] void refuse_access(const reply& actual, const std::string& wanted) {
  if (actual.type() == reply::kind::error) throw bad_reply_access{"the reply is an error: " + actual.as_string()};
  throw bad_reply_access{(actual.is_null() ? "the reply is null, not " : "the reply is not ") + wanted};
}

}  // namespace

const std::string& reply::as_string() const {
  if (const auto* const text = std::get_if<std::string>(&value_)) return *text;
  throw bad_reply_access{is_null() ? "the reply is null, not a string" : "the reply is not a string"};
}

std::int64_t reply::as_integer() const {
  if (type_ == kind::integer || type_ == kind::boolean) return std::get<std::int64_t>(value_);
  const std::optional<std::int64_t> spelled = type_ == kind::string ? proto::parse_integer(as_string()) : std::nullopt;
  if (!spelled) refuse_access(*this, "an integer");
  return *spelled;
}

double reply::as_real() const {
  if (type_ == kind::real) return std::get<double>(value_);
  if (type_ == kind::integer) return static_cast<double>(as_integer());
  const std::optional<double> spelled = type_ == kind::string ? proto::parse_double(as_string()) : std::nullopt;
  if (!spelled) refuse_access(*this, "a number");
  return *spelled;
}

const std::vector<reply>& reply::elements() const {
  const auto* const all = std::get_if<std::vector<reply>>(&value_);
  if (all == nullptr) refuse_access(*this, "an aggregate");
  return *all;
}

bool reply::operator==(const reply& other) const { return type_ == other.type_ && value_ == other.value_; }

}  // namespace strandkv
