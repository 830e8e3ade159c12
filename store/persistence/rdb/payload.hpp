#pragma once

// A payload is what DUMP and FUNCTION DUMP return: some RDB, then its version and a CRC.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/keyspace/record.hpp"
#include "store/persistence/rdb/format.hpp"
#include "store/persistence/rdb/writer.hpp"

namespace strandkv::store::rdb {

/// Turns what `body` holds into a payload.
void seal_payload(writer& body, version needed);

struct opened_payload {
  std::string_view body;
  version written_in;
};

/// Nothing if the version is unknown or the CRC is wrong.
std::optional<opened_payload> open_payload(std::string_view payload);

/// The payload of DUMP.
writer dump_value(const record& key, bool compressed);
/// The value in such a payload. Throws `format_error`.
owned_value read_value(const opened_payload& payload);

/// The payload of FUNCTION DUMP.
std::string dump_libraries(std::span<const std::string> sources);
/// The sources in such a payload. Throws `format_error` with the text that FUNCTION RESTORE replies after "ERR ".
std::vector<std::string> read_libraries(std::string_view payload);

}  // namespace strandkv::store::rdb
