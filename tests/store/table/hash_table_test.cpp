#include "store/table/hash_table.hpp"

#include <map>
#include <set>
#include <string>

#include <boost/test/unit_test.hpp>

namespace strandkv::store {

struct named_entry {
  std::string name;
  unix_ms deadline = never;

  std::string_view key() const { return name; }
  unix_ms due_at() const { return deadline; }
  static void destroy(named_entry* self) { delete self; }
};

struct table_fixture {
  void add(const std::string& name, unix_ms deadline = never) {
    if (model.emplace(name, deadline).second) table.insert(table.hash_of(name), new named_entry{name, deadline});
  }
  void drop(const std::string& name) {
    named_entry* const found = table.find(name);
    BOOST_REQUIRE((found != nullptr) == (model.erase(name) == 1));
    if (found != nullptr) table.erase(table.hash_of(name), found);
    delete found;
  }
  std::string any_name(std::size_t range) { return std::to_string(random.below(range)); }

  hash_table<named_entry> table{1};
  std::map<std::string, unix_ms> model;
  random_source random{1};
};

BOOST_FIXTURE_TEST_SUITE(hash_tables, table_fixture)

BOOST_AUTO_TEST_CASE(it_agrees_with_a_map_as_it_grows_and_shrinks) {
  for (const std::size_t adds_in_ten : {9U, 0U, 7U}) {
    for (int step = 0; step < 20'000; ++step) {
      random.below(10) < adds_in_ten ? add(any_name(6000)) : drop(any_name(6000));
    }
    std::map<std::string, unix_ms> seen;
    table.for_each([&](const named_entry& entry) { seen.emplace(entry.name, entry.deadline); });
    BOOST_TEST((seen == model));
    BOOST_TEST(table.size() == model.size());
    BOOST_TEST(table.heap_bytes() < 50 * table.size() + 1000);
  }
}

BOOST_AUTO_TEST_CASE(a_scan_visits_what_stays_exactly_once_while_the_table_changes) {
  for (int stays = 0; stays < 500; ++stays) add("stays" + std::to_string(stays));
  for (const bool grows : {true, false}) {
    std::multiset<std::string> seen;
    std::uint64_t cursor = 0;
    do {
      cursor = table.scan(cursor, 1 + random.below(40), [&](const named_entry& entry) { seen.insert(entry.name); });
      for (int change = 0; change < 200; ++change) grows ? add(any_name(8000)) : drop(any_name(8000));
    } while (cursor != 0);
    for (int stays = 0; stays < 500; ++stays) BOOST_REQUIRE(seen.count("stays" + std::to_string(stays)) == 1);
  }
}

BOOST_AUTO_TEST_CASE(the_index_gives_all_that_is_due_and_nothing_else) {
  for (unix_ms now = 0; now < 1000; now += 50) {
    for (int step = 0; step < 500; ++step) {
      add(any_name(20'000), random.below(3) == 0 ? never : now + static_cast<unix_ms>(random.below(400)));
      named_entry& moved = *table.random_entry(random);
      model[moved.name] = moved.deadline = now + static_cast<unix_ms>(random.below(400));
      table.note_deadline(table.hash_of(moved.name), &moved);
    }
    while (table.earliest_deadline() <= now) {
      table.take_due(now, [&](const named_entry& due) {
        BOOST_REQUIRE(due.deadline <= now);
        drop(std::string{due.name});
      });
    }
    BOOST_TEST(std::ranges::none_of(model, [now](const auto& entry) { return entry.second <= now; }));
  }
}

BOOST_AUTO_TEST_CASE(entries_that_are_due_together_come_some_dozens_at_a_time) {
  for (int name = 0; name < 5000; ++name) add(std::to_string(name), 100);
  while (table.earliest_deadline() <= 100) {
    const std::size_t before = table.size();
    table.take_due(100, [&](const named_entry& due) { drop(std::string{due.name}); });
    BOOST_REQUIRE(before - table.size() <= 64);
  }
  BOOST_TEST(table.empty());
}

BOOST_AUTO_TEST_CASE(sampling_is_about_even) {
  for (int name = 0; name < 100; ++name) add(std::to_string(name));
  std::map<std::string, int> draws;
  for (int draw = 0; draw < 30'000; ++draw) ++draws[table.random_entry(random)->name];
  BOOST_TEST(draws.size() == 100U);
  for (const auto& [name, count] : draws) BOOST_TEST((count > 220 && count < 380), name);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::store
