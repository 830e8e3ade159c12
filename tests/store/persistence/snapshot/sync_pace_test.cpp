#include "store/persistence/snapshot/sync_pace.hpp"

#include <boost/test/unit_test.hpp>

namespace strandkv::test {

using namespace std::chrono_literals;
using store::sync_pace;

BOOST_AUTO_TEST_SUITE(pace_of_syncs)

BOOST_AUTO_TEST_CASE(a_quick_disk_is_synced_in_small_steps) {
  const sync_pace::time_point start{1h};
  sync_pace pace;
  BOOST_TEST(!pace.is_due(sync_pace::fewest_bytes - 1, start));
  BOOST_TEST(pace.is_due(sync_pace::fewest_bytes, start));
  pace.note_sync(sync_pace::fewest_bytes, start, start + 1ms);
  BOOST_TEST(!pace.is_due(2 * sync_pace::fewest_bytes - 1, start + 3ms));
  BOOST_TEST(pace.is_due(2 * sync_pace::fewest_bytes, start + 3ms));
}

BOOST_AUTO_TEST_CASE(a_slow_disk_rests_between_syncs_unless_much_is_unsynced) {
  const sync_pace::time_point start{1h};
  sync_pace pace;
  pace.note_sync(0, start, start + 100ms);
  BOOST_TEST(!pace.is_due(sync_pace::most_bytes - 1, start + 299ms));
  BOOST_TEST(pace.is_due(sync_pace::most_bytes, start + 100ms));
  BOOST_TEST(pace.is_due(sync_pace::fewest_bytes, start + 300ms));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
