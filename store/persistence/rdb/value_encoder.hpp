#pragma once

#include <cstddef>
#include <limits>
#include <memory>

#include "store/keyspace/record.hpp"
#include "store/persistence/rdb/writer.hpp"

namespace strandkv::store {
class stream;
}

namespace strandkv::store::rdb {

struct value_format {
  type_code type;
  version needs;
};

inline constexpr value_format string_format{type_code::string, version::payloads};

/// Writes one value in steps, in the oldest format that holds it. The value must not change meanwhile.
class value_encoder {
 public:
  virtual ~value_encoder() = default;

  virtual value_format format() const = 0;
  /// Writes until `out` has about `enough` bytes, and returns whether more is left.
  virtual bool write_some(writer& out, std::size_t enough) = 0;

  void write_all(writer& out) { write_some(out, std::numeric_limits<std::size_t>::max()); }
};

std::unique_ptr<value_encoder> encoder_for(const record& key);
std::unique_ptr<value_encoder> stream_encoder_for(const stream& value);

}  // namespace strandkv::store::rdb
