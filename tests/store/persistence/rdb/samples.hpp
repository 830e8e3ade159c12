#pragma once

#include <string>
#include <string_view>

#include "store/persistence/rdb/payload.hpp"

namespace strandkv::test {

/// Pairs of hex digits, among which spaces are skipped and 'text in quotes' stands for itself.
inline std::string bytes_of(std::string_view spelled) {
  std::string bytes;
  for (std::size_t at = 0; at < spelled.size(); ++at) {
    if (spelled[at] == '\'') {
      const std::size_t end = spelled.find('\'', at + 1);
      bytes += spelled.substr(at + 1, end - at - 1);
      at = end;
    } else if (spelled[at] != ' ') {
      bytes += static_cast<char>(std::stoi(std::string{spelled.substr(at++, 2)}, nullptr, 16));
    }
  }
  return bytes;
}

inline std::string payload_of(std::string_view body, store::rdb::version version = store::rdb::version::newest) {
  store::rdb::writer out;
  out.bytes(body);
  store::rdb::seal_payload(out, version);
  return std::string{out.view()};
}

}  // namespace strandkv::test
