#include "store/persistence/rdb/value_decoder.hpp"

namespace strandkv::store::rdb {

std::unique_ptr<value_decoder> decoder_for(type_code /*type*/, version /*written_in*/) {
  throw format_error{"a value has an unknown type"};
}

}  // namespace strandkv::store::rdb
