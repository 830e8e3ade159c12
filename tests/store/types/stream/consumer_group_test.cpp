#include "store/types/stream/consumer_group.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <boost/test/unit_test.hpp>

#include "store/support/random.hpp"
#include "store/types/stream/stream.hpp"

namespace strandkv::test {
namespace {

struct delivery {
  bool operator==(const delivery&) const = default;

  store::stream_id id;
  /// Empty once released.
  std::string owner;
  store::unix_ms time;
  std::uint64_t count;
};

template <class Index>
std::vector<delivery> deliveries_in(const Index& index) {
  std::vector<delivery> found;
  for (const store::pending_entry& entry : index) {
    found.push_back({entry.id, std::string{entry.owner_name()}, entry.delivered_at, entry.deliveries});
  }
  return found;
}

/// `model` is in the order of the changes.
void check_group(const store::consumer_group& group, std::vector<delivery> model) {
  std::multimap<std::int64_t, delivery> by_age;
  for (const delivery& each : model) by_age.emplace(each.owner.empty() ? -1 : each.time, each);
  model.clear();
  for (const auto& [age, each] : by_age) model.push_back(each);
  BOOST_TEST_REQUIRE((deliveries_in(group.pending_by_age()) == model));
  std::ranges::sort(model, {}, &delivery::id);
  BOOST_TEST_REQUIRE((deliveries_in(group.pending()) == model));
  std::size_t owned = 0;
  for (const auto& [name, consumer] : group.consumers()) {
    std::vector<delivery> own = model;
    std::erase_if(own, [owner = consumer.name](const delivery& each) { return each.owner != owner; });
    BOOST_TEST_REQUIRE((deliveries_in(consumer.pending) == own));
    owned += own.size();
  }
  BOOST_TEST_REQUIRE(group.released_count() == model.size() - owned);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(consumer_groups)

BOOST_AUTO_TEST_CASE(all_indices_agree_with_a_list_under_random_changes) {
  store::random_source random{1};
  store::stream log;
  const std::size_t empty_bytes = log.heap_bytes();
  store::consumer_group& group = *log.add_group("workers");
  std::vector<delivery> model;
  for (int step = 0; step < 6000; ++step) {
    const store::stream_id id{random.below(40), random.below(2)};
    const std::string name(1 + 10 * random.below(4), 'c');
    group.add_consumer(name, 0);
    const std::size_t choice = random.below(50);
    if (choice == 0) {
      group.erase_consumer(*group.find_consumer(name));
      std::erase_if(model, [&](const delivery& each) { return each.owner == name; });
      continue;
    }
    const bool was_pending = std::erase_if(model, [&](const delivery& each) { return each.id == id; }) > 0;
    if (choice < 15) {
      BOOST_TEST_REQUIRE(group.acknowledge(id) == was_pending);
    } else {
      const bool released = choice < 22;
      const auto time = static_cast<store::unix_ms>(released ? 0 : random.below(6));
      group.set_pending(id, released ? nullptr : group.find_consumer(name), time, choice);
      model.push_back({id, released ? "" : name, time, choice});
    }
    if (step % 20 != 0) continue;
    check_group(group, model);
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): copying is what is tested.
    const store::stream copy{log};
    check_group(*copy.find_group("workers"), model);
    BOOST_TEST_REQUIRE(copy.heap_bytes() == log.heap_bytes());
  }
  log.erase_group("workers");
  BOOST_TEST(log.heap_bytes() == empty_bytes);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
