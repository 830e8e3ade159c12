#include <boost/crc.hpp>
#include <boost/test/unit_test.hpp>

#include "store/persistence/rdb/crc64.hpp"
#include "store/persistence/rdb/listpack.hpp"
#include "store/persistence/rdb/packed_reader.hpp"
#include "store/support/random.hpp"
#include "tests/store/persistence/rdb/samples.hpp"
#include "tests/store/persistence/rdb/string_source.hpp"

namespace strandkv::test {
namespace {

namespace rdb = store::rdb;

std::string random_text(store::random_source& random, std::size_t size, std::size_t alphabet = 256) {
  std::string text(size, '\0');
  for (char& letter : text) letter = static_cast<char>(random.below(alphabet));
  return text;
}

std::int64_t random_integer(store::random_source& random) {
  return static_cast<std::int64_t>(random()) >> random.below(64);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(rdb_primitives)

BOOST_AUTO_TEST_CASE(crc_equals_a_bytewise_one_however_it_is_split) {
  BOOST_TEST(rdb::crc64("123456789") == 0xe9c6d914c4b8d9ca);
  store::random_source random{1};
  for (std::size_t size = 0; size < 700; ++size) {
    const std::string text = random_text(random, size);
    boost::crc_optimal<64, 0xad93d23594c935a9, 0, 0, true, true> model;
    model.process_bytes(text.data(), size);
    const std::size_t split = random.below(size + 1);
    BOOST_TEST(rdb::crc64(text.substr(split), rdb::crc64(text.substr(0, split))) == model.checksum());
    BOOST_TEST(rdb::crc64_after_zeros(model.checksum(), size * 9) == rdb::crc64(text + std::string(size * 9, '\0')));
  }
}

BOOST_AUTO_TEST_CASE(lengths_and_strings_come_back_through_any_window) {
  store::random_source random{2};
  std::vector<std::pair<std::uint64_t, std::string>> written;
  rdb::writer out;
  for (std::size_t index = 0; index < 600; ++index) {
    const std::size_t size = index == 300 ? 300'000 : random.below(std::size_t{1} << random.below(16));
    const auto& [length, text] = written.emplace_back(
        random() >> random.below(64),
        index % 3 == 1 ? std::to_string(random_integer(random)) : random_text(random, size, index % 3 == 0 ? 2 : 256));
    out.length(length);
    out.string(text);
  }
  const std::size_t plain_size = out.size();
  out.compress();
  BOOST_TEST(out.size() < plain_size);

  for (const std::size_t piece_size : {std::size_t{13}, out.size()}) {
    string_source source{out.view(), piece_size};
    rdb::reader in{source};
    proto::byte_buffer kept;
    for (const auto& [length, text] : written) {
      BOOST_TEST_REQUIRE(in.length() == length);
      BOOST_TEST_REQUIRE(((length % 2 == 0 ? in.string() : in.string(kept)) == text));
    }
    BOOST_TEST(in.at_end());
    BOOST_TEST(in.checksum() == rdb::crc64(out.view()));
  }
}

BOOST_AUTO_TEST_CASE(announced_sizes_are_not_believed) {
  for (const char* const lie : {"80 7fffffff 'abc'", "81 ffffffffffffffff", "c3 02 80 7fffffff 00 'a'",
                                "c3 02 02 00 'a'", "c3 02 03 20 00", "c3 00 00", "c4", "82"}) {
    const std::string bytes = bytes_of(lie);
    proto::byte_buffer kept;
    BOOST_CHECK_THROW(rdb::reader{bytes}.string(), rdb::format_error);
    BOOST_CHECK_THROW(rdb::reader{bytes}.string(kept), rdb::format_error);
    BOOST_TEST(kept.capacity() == 0U);
  }
}

BOOST_AUTO_TEST_CASE(listpacks_come_back_with_entries_of_every_size) {
  store::random_source random{3};
  std::vector<std::string> written;
  rdb::listpack_writer node;
  for (const int size : {0, 63, 64, 125, 126, 4095, 4096, 16377, 16378, 16379}) {
    node.text(written.emplace_back(random_text(random, static_cast<std::size_t>(size))));
  }
  while (written.size() < 70'000) {
    const std::int64_t number = random_integer(random);
    node.integer(number);
    written.push_back(std::to_string(number));
  }
  rdb::writer out;
  node.finish(out);
  rdb::reader in{out.view()};
  std::vector<std::string> read;
  for (rdb::packed_reader entries{rdb::packing::listpack, in.string()}; !entries.at_end();) {
    read.emplace_back(entries.text());
  }
  BOOST_TEST((read == written));
}

BOOST_AUTO_TEST_CASE(a_listpack_entry_of_16383_bytes_has_either_trailer) {
  const std::string text(16378, 'x');
  for (const auto& [size, trailer] : {std::pair{"08400000", "7fff"}, {"09400000", "00ffff"}}) {
    const std::string bytes = bytes_of(size) + bytes_of("0100 f0 fa3f0000") + text + bytes_of(trailer) + '\xff';
    BOOST_TEST((rdb::packed_reader{rdb::packing::listpack, bytes}.text() == text));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
