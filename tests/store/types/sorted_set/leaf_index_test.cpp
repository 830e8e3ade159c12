#include "store/types/sorted_set/leaf_index.hpp"

#include <boost/test/unit_test.hpp>

namespace strandkv::test {

BOOST_AUTO_TEST_SUITE(leaf_index_entries)

BOOST_AUTO_TEST_CASE(members_with_one_hash_each_have_an_entry) {
  constexpr std::uint32_t hash = 0xffffffff;  // Its probes wrap around the end of the segment.
  store::leaf_index index;
  const auto lists = [&](store::tree_node_id leaf) {
    return index.find(hash, [&](store::tree_node_id listed) { return listed == leaf; }) == leaf;
  };
  for (const store::tree_node_id leaf : {1U, 1U, 2U}) index.insert({hash, leaf});
  BOOST_TEST(index.between(0, store::leaf_index::hash_count).size() == 2U);
  BOOST_TEST(index.between(0, hash).empty());

  index.move({hash, 1}, 3);
  BOOST_TEST((lists(1) && lists(2) && lists(3)));
  index.erase({hash, 1});
  BOOST_TEST((!lists(1) && lists(2) && lists(3)));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace strandkv::test
