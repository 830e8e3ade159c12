#include "store/scripting/sha1.hpp"

#include <boost/algorithm/hex.hpp>
#include <openssl/sha.h>

namespace strandkv::store {

sha1_digest::sha1_digest(std::string_view bytes) {
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  boost::algorithm::hex_lower(digest.begin(), digest.end(), digits_.begin());
}

}  // namespace strandkv::store
