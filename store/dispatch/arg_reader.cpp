#include "store/dispatch/arg_reader.hpp"

#include <fmt/format.h>

namespace strandkv::store {

arguments arg_reader::take(std::size_t count) {
  if (count > remaining()) {
    fail(errors::syntax);
    return {};
  }
  next_ += count;
  return words_.subspan(next_ - count, count);
}

std::int64_t arg_reader::to_integer_in(std::string_view word, std::int64_t min, std::int64_t max,
                                       std::string_view error) {
  std::optional<std::int64_t> number = proto::parse_integer(word);
  if (number && *number >= min && *number <= max) return *number;
  if (!error.empty()) fail(error);
  if (!number) fail(errors::not_integer);
  fail(fmt::format("ERR value is out of range, value must between {} and {}", min, max));
  return min;
}

double arg_reader::to_real(std::string_view word, std::string_view error) {
  const std::optional<double> number = proto::parse_double(word);
  if (!number) fail(error);
  return number.value_or(0);
}

void arg_reader::fail(std::string_view error) {
  if (!failed()) error_ = error;
}

}  // namespace strandkv::store
