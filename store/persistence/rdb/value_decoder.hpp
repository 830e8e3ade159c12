#pragma once

#include <cstddef>
#include <memory>

#include "store/persistence/rdb/reader.hpp"
#include "store/types/collection.hpp"

namespace strandkv::store::rdb {

/// Builds one collection in steps, so that a huge one does not hold the strand. Throws `format_error`.
class value_decoder {
 public:
  virtual ~value_decoder() = default;

  /// Reads up to about a hundred elements, or one packed node, and returns whether more is left.
  virtual bool read_some(reader& in) = 0;
  /// The finished collection. Null for an empty one that cannot be a key, as old servers wrote some.
  virtual std::unique_ptr<collection> take() = 0;
};

/// For any type but a string. Throws for one that this server does not have.
std::unique_ptr<value_decoder> decoder_for(type_code type, version written_in);
std::unique_ptr<value_decoder> stream_decoder_for(type_code type);

}  // namespace strandkv::store::rdb
