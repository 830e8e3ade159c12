// Any bytes are either refused or loaded, as a file and as a payload. A value that loads survives a round trip.

#include <cstdlib>
#include <string>

#include "store/persistence/digest/digest.hpp"
#include "store/persistence/rdb/loader.hpp"
#include "store/persistence/rdb/payload.hpp"
#include "tests/store/persistence/rdb/string_source.hpp"
#include "tests/support/test_server.hpp"

namespace {

using namespace strandkv;
using namespace strandkv::store;

void check_round_trip(const record& key) {
  const rdb::writer payload = rdb::dump_value(key, /*compressed=*/true);
  record* const copy =
      record::with_value(key.key(), key.deadline(), rdb::read_value(rdb::open_payload(payload.view()).value()));
  if (digest_of_value(*copy).view() != digest_of_value(key).view()) std::abort();
  record::destroy(copy);
}

void load_file(std::string_view header, std::string_view rest) {
  static test::test_server server;
  keyspace& keys = server.parts().keys;
  keys.set_database_count(2);
  const std::string bytes = std::string{header} + std::string{rest};
  test::string_source source{bytes, 7};
  try {
    rdb::loader{source, {.keys = &keys, .verify_checksum = false}}.load_all();
  } catch (const rdb::format_error&) {  // NOLINT(bugprone-empty-catch): the keys before the damage are checked below.
  }
  for (const database& each : keys.databases()) each.table().records.for_each(check_round_trip);
}

void load_payload(std::string_view body, rdb::version version) {
  owned_value value;
  try {
    value = rdb::read_value({.body = body, .written_in = version});
  } catch (const rdb::format_error&) {
    return;
  }
  record* const key = record::with_value("key", never, std::move(value));
  check_round_trip(*key);
  record::destroy(key);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const bool is_valkey = data[0] % 2 == 1;
  const std::string_view input{reinterpret_cast<const char*>(data + 1), size - 1};
  load_file(is_valkey ? "VALKEY080" : "REDIS0014", input);
  load_payload(input, is_valkey ? rdb::version::valkey : rdb::version::newest);
  return 0;
}
