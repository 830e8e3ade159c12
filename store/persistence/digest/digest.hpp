#pragma once

#include <array>
#include <string>
#include <string_view>

namespace strandkv::store {

class keyspace;
class record;
struct core;

/// A fingerprint built from SHA-1, the same as Redis gives for the same data.
class digest {
 public:
  /// The order of these calls does not matter.
  digest& include(std::string_view bytes);
  /// The order of these does.
  digest& append(std::string_view bytes);

  std::string_view view() const { return {bytes_.data(), bytes_.size()}; }
  std::string hex() const;

 private:
  static digest sha1_of(std::string_view bytes);

  std::array<char, 20> bytes_{};
};

/// Of a deadline, only its presence counts. Of a stream, only the entries do.
digest digest_of_value(const record& key);
/// All zeros if there are no keys.
digest digest_of_all(const keyspace& keys);

void add_digest_commands(core& parts);

}  // namespace strandkv::store
