#include "store/server/version.hpp"

namespace strandkv::store {

std::string_view strandkv_version() { return STRANDKV_VERSION; }

}  // namespace strandkv::store
