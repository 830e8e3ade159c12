#include "store/types/hyperloglog/self_test.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "proto/numbers.hpp"
#include "store/types/hyperloglog/sketch.hpp"

namespace strandkv::store::hyperloglog {

std::optional<std::string_view> self_test() {
  constexpr std::size_t most_elements = 100'000;
  constexpr std::size_t sparse_limit = 3000;
  const double tolerance = 6 * 1.04 / std::sqrt(double{register_count});

  register_array expected{};
  std::string sketch = empty_sketch();
  std::size_t added = 0;
  for (std::size_t count = 1; count <= most_elements; count *= 10) {
    for (; added < count; ++added) {
      const observation seen = observe(proto::number_text{added});
      expected[seen.index] = std::max(expected[seen.index], seen.rank);
      record_observation(sketch, seen, sparse_limit);
    }
    register_array stored{};
    if (!merge_sketch(sketch, stored) || stored != expected) return "the registers differ from what was stored";
    const double ratio = static_cast<double>(estimate(stored)) / static_cast<double>(count);
    if (std::abs(ratio - 1) > tolerance) return "the estimate is too far off";
  }
  return std::nullopt;
}

}  // namespace strandkv::store::hyperloglog
