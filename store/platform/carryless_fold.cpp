#include "store/platform/carryless_fold.hpp"

#include "store/support/unaligned.hpp"

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#endif

namespace strandkv::store::platform {

#if defined(__GNUC__) && defined(__x86_64__)
namespace {

[[gnu::target("pclmul")]] std::size_t fold_with_pclmul(fold_block& folded, std::string_view bytes, __m128i factors) {
  fold_block sum = folded;
  std::size_t taken = 0;
  for (; bytes.size() - taken >= sum.size(); taken += sum.size()) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < sum.size(); lane += sizeof(__m128i)) {
      const auto halves = load_unaligned<__m128i>(&sum[lane]);
      const __m128i moved = _mm_clmulepi64_si128(halves, factors, 0x00) ^ _mm_clmulepi64_si128(halves, factors, 0x11);
      store_unaligned(&sum[lane], moved ^ load_unaligned<__m128i>(&bytes[taken + lane]));
    }
  }
  folded = sum;
  return taken;
}

}  // namespace

std::size_t fold_blocks(fold_block& folded, std::string_view bytes, std::array<std::uint64_t, 2> factors) {
  if (!__builtin_cpu_supports("pclmul")) return 0;
  return fold_with_pclmul(folded, bytes, _mm_loadu_si128(reinterpret_cast<const __m128i*>(factors.data())));
}
#else
std::size_t fold_blocks(fold_block& /*folded*/, std::string_view /*bytes*/, std::array<std::uint64_t, 2> /*factors*/) {
  return 0;
}
#endif

}  // namespace strandkv::store::platform
