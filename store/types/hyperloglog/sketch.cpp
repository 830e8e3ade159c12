#include "store/types/hyperloglog/sketch.hpp"

#include <boost/endian/conversion.hpp>

#include "store/types/hyperloglog/dense.hpp"
#include "store/types/hyperloglog/sparse.hpp"

namespace strandkv::store::hyperloglog {
namespace {

constexpr std::string_view magic = "HYLL";
constexpr std::size_t encoding_offset = 4;
constexpr std::size_t count_offset = 8;
constexpr std::size_t header_size = 16;
constexpr char dense_encoding = 0;
constexpr char sparse_encoding = 1;
constexpr std::uint64_t stale_flag = std::uint64_t{1} << 63U;

std::uint64_t count_field(const char* sketch) {
  return boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(sketch + count_offset));
}

update mark_changed(std::span<char> sketch) {
  cache_count(sketch, count_field(sketch.data()) | stale_flag);
  return update::changed;
}

void store_densely(std::string& sketch, const register_array& registers) {
  sketch.resize(header_size + dense::size);
  sketch[encoding_offset] = dense_encoding;
  dense::pack(registers, std::span{sketch}.subspan(header_size));
}

}  // namespace

std::string empty_sketch() {
  std::string sketch{magic};
  sketch.resize(header_size);
  sketch[encoding_offset] = sparse_encoding;
  sketch += sparse::empty();
  mark_changed(sketch);
  return sketch;
}

bool is_sketch(std::string_view bytes) {
  if (bytes.size() < header_size || !bytes.starts_with(magic)) return false;
  return is_dense(bytes) ? bytes.size() == header_size + dense::size : bytes[encoding_offset] == sparse_encoding;
}

bool is_dense(std::string_view sketch) { return sketch[encoding_offset] == dense_encoding; }

std::string_view encoded_registers(std::string_view sketch) { return sketch.substr(header_size); }

std::optional<std::uint64_t> cached_count(std::string_view sketch) {
  const std::uint64_t field = count_field(&sketch.front());
  return (field & stale_flag) == 0 ? std::optional{field} : std::nullopt;
}

void cache_count(std::span<char> sketch, std::uint64_t count) {
  boost::endian::store_little_u64(reinterpret_cast<unsigned char*>(&sketch[count_offset]), count);
}

update record_observation(std::string& sketch, observation seen, std::size_t sparse_limit) {
  if (!is_dense(sketch)) {
    const sparse::outcome outcome = sparse::raise(sketch, header_size, seen, sparse_limit);
    if (outcome == sparse::outcome::unchanged) return update::unchanged;
    if (outcome == sparse::outcome::raised) return mark_changed(sketch);
    if (outcome == sparse::outcome::corrupt || !make_dense(sketch)) return update::corrupt;
  }
  return record_observation_in_place(sketch, seen);
}

update record_observation_in_place(std::span<char> dense_sketch, observation seen) {
  return dense::raise(dense_sketch.subspan(header_size), seen) ? mark_changed(dense_sketch) : update::unchanged;
}

bool merge_sketch(std::string_view sketch, register_array& registers) {
  if (!is_dense(sketch)) return sparse::merge(encoded_registers(sketch), registers);
  dense::merge(encoded_registers(sketch), registers);
  return true;
}

bool make_dense(std::string& sketch) {
  if (is_dense(sketch)) return true;
  register_array registers{};
  if (!merge_sketch(sketch, registers)) return false;
  store_densely(sketch, registers);
  return true;
}

void raise_sketch_to(std::string& sketch, const register_array& registers, std::size_t sparse_limit) {
  // One at a time, which gives the same runs as in Redis.
  for (std::size_t index = 0; index < register_count && !is_dense(sketch); ++index) {
    if (registers[index] > 0) record_observation(sketch, {.index = index, .rank = registers[index]}, sparse_limit);
  }
  if (is_dense(sketch)) store_densely(sketch, registers);
  mark_changed(sketch);
}

}  // namespace strandkv::store::hyperloglog
