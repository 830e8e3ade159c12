#include "tests/support/notation.hpp"

namespace strandkv::test {

std::string notation_of(const proto::value& reply) {
  using enum proto::value::kind;
  const char mark = static_cast<char>(reply.type);
  if (reply.type == null) return "nil";
  if (reply.type == bulk) return '\'' + reply.text + '\'';
  if (reply.type != array && reply.type != map && reply.type != set && reply.type != push) return mark + reply.text;

  std::string text = reply.type == array ? "[" : std::string{mark, '['};
  for (const proto::value& element : reply.elements) {
    if (&element != reply.elements.data()) text += ' ';
    text += notation_of(element);
  }
  return text + ']';
}

}  // namespace strandkv::test
