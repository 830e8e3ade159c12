#include "store/types/hash/field_hash.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <boost/test/unit_test.hpp>

namespace strandkv::test {
namespace {

using store::field_hash;
using store::hash_field;
using store::never;
using store::unix_ms;
using hash_model = std::map<std::string, std::pair<std::string, unix_ms>>;

hash_model contents_of(const field_hash& fields) {
  hash_model found;
  fields.for_each([&](const hash_field& field) {
    BOOST_REQUIRE(found.try_emplace(std::string{field.name}, field.value, field.deadline).second);
  });
  return found;
}

void require_same(const field_hash& fields, const hash_model& model) {
  BOOST_REQUIRE(fields.size() == model.size());
  BOOST_REQUIRE(contents_of(fields) == model);
  unix_ms earliest = never;
  for (const auto& [name, field] : model) earliest = std::min(earliest, field.second);
  BOOST_REQUIRE(fields.earliest_deadline() <= earliest);
  BOOST_REQUIRE((fields.earliest_deadline() == never) == (earliest == never));
}

void expire_both(field_hash& fields, hash_model& model, unix_ms now) {
  while (fields.earliest_deadline() < now) {
    for (const std::string& name : fields.remove_expired(now)) {
      BOOST_REQUIRE(model.at(name).second < now);
      model.erase(name);
    }
  }
  BOOST_REQUIRE(std::ranges::none_of(model, [&](const auto& field) { return field.second.second < now; }));
}

/// Returns the encoding at the end.
std::string follow_model(std::uint64_t seed, std::size_t names, std::size_t longest_value) {
  store::random_source random{seed};
  field_hash fields;
  hash_model model;
  for (unix_ms now = 0; now < 6000; ++now) {
    const std::string name = std::to_string(random.below(names));
    const unix_ms deadline = random.below(2) == 0 ? never : now + static_cast<unix_ms>(random.below(1500));
    const std::size_t action = random.below(10);
    if (action < 6) {
      // Values grow with time, so that the hash is packed for a while.
      const std::string value(random.below(now < 1000 ? 20 : longest_value + 1), static_cast<char>(random()));
      BOOST_REQUIRE(fields.set(name, value, deadline) ==
                    model.insert_or_assign(name, std::pair{value, deadline}).second);
    } else if (action < 8) {
      BOOST_REQUIRE(fields.erase(name) == (model.erase(name) == 1));
    } else if (model.contains(name)) {
      fields.set_deadline(name, deadline);
      model[name].second = deadline;
    }
    BOOST_REQUIRE(fields.find(name).has_value() == model.contains(name));
    if (now % 100 != 0) continue;
    require_same(fields, model);
    expire_both(fields, model, now);
    require_same(static_cast<const field_hash&>(*fields.clone()), model);
  }
  return std::string{fields.encoding()};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(field_hash_container)

BOOST_AUTO_TEST_CASE(follows_a_model_while_packed) { BOOST_TEST(follow_model(1, 40, 64) == "listpackex"); }
BOOST_AUTO_TEST_CASE(follows_a_model_past_the_packed_count) { BOOST_TEST(follow_model(2, 3000, 20) == "hashtable"); }
BOOST_AUTO_TEST_CASE(follows_a_model_past_the_packed_length) { BOOST_TEST(follow_model(3, 60, 300) == "hashtable"); }

BOOST_AUTO_TEST_CASE(keeps_the_order_of_insertion_up_to_the_limit) {
  field_hash fields;
  std::vector<std::string> inserted;
  for (int index = 512; index > 0; --index) fields.set(inserted.emplace_back(std::to_string(index)), "v");
  fields.set("300", std::string(64, 'v'));
  std::vector<std::string> listed;
  fields.for_each([&](const hash_field& field) { listed.emplace_back(field.name); });
  BOOST_TEST(listed == inserted);
  BOOST_TEST(fields.encoding() == "listpack");
  fields.set("one more", "v");
  BOOST_TEST(fields.encoding() == "hashtable");
}

BOOST_AUTO_TEST_CASE(ten_short_fields_take_one_block_of_256_bytes) {
  field_hash fields;
  for (int index = 0; index < 10; ++index) fields.set("field:000" + std::to_string(index), "twelve bytes");
  BOOST_TEST(fields.heap_bytes() == 16U + 256U);
}

BOOST_AUTO_TEST_CASE(gives_its_memory_back) {
  field_hash fields;
  fields.reserve(2000);
  for (int index = 0; index < 2000; ++index) fields.set(std::to_string(index), "short");
  for (int index = 0; index < 2000; ++index) fields.set(std::to_string(index), std::string(200, 'v'), 5);
  BOOST_TEST(fields.heap_bytes() > 2000U * 200U);
  while (fields.earliest_deadline() != never) fields.remove_expired(6);
  BOOST_TEST(fields.size() == 0U);
  BOOST_TEST(fields.heap_bytes() < 300U);
}

BOOST_AUTO_TEST_CASE(a_scan_sees_each_lasting_field_once_while_the_hash_grows) {
  field_hash fields;
  for (int index = 0; index < 1000; ++index) fields.set("old" + std::to_string(index), "v");
  std::map<std::string, int> visits;
  std::uint64_t cursor = 0;
  do {
    cursor = fields.scan(cursor, 20, [&](const hash_field& field) {
      if (field.name.starts_with("old")) ++visits[std::string{field.name}];
    });
    for (int added = 0; added < 20; ++added) fields.set(std::to_string(fields.size()), "v");
  } while (cursor != 0);
  BOOST_TEST(visits.size() == 1000U);
  BOOST_TEST(std::ranges::all_of(visits, [](const auto& field) { return field.second == 1; }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
