// However the bytes are split as they arrive, the parser finds the same requests and the same error.

#include "proto/request_parser.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

using namespace strandkv::proto;

struct outcome {
  std::vector<std::vector<std::string>> requests;
  std::string error;

  bool operator==(const outcome&) const = default;
};

outcome parse_in_pieces(std::string_view input, std::size_t piece_size, const request_limits& limits) {
  request_parser parser;
  outcome found;
  std::size_t taken = 0;
  for (std::size_t arrived = 0; arrived < input.size();) {
    arrived = std::min(arrived + piece_size, input.size());
    while (true) {
      // A copy of the exact size, so that the sanitizer sees a read past the end, or a view of an earlier buffer.
      const std::vector<char> buffer(input.data() + taken, input.data() + arrived);
      parsed_words parsed;
      const parse_result result = parser.parse({buffer.data(), buffer.size()}, limits, parsed);
      if (result.status == parse_result::kind::incomplete) break;
      if (result.status == parse_result::kind::malformed) {
        found.error = parser.error();
        return found;
      }
      found.requests.emplace_back(parsed.words.begin(), parsed.words.end());
      taken += result.length;
    }
  }
  return found;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  const request_limits limits{.authenticated = data[0] % 2 == 0};
  const std::string_view input{reinterpret_cast<const char*>(data + 1), size - 1};
  const outcome whole = parse_in_pieces(input, input.size(), limits);
  for (const std::size_t piece_size : {std::size_t{1}, std::size_t{2} + data[0] / 2}) {
    if (parse_in_pieces(input, piece_size, limits) != whole) std::abort();
  }
  return 0;
}
