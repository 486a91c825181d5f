#include "Peak.h"

#include <array>
#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#endif

using namespace upraise;

#if defined(__AVX512F__)
constexpr int lanes = 16;
#elif defined(__AVX__)
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif

using Vector = float __attribute__((ext_vector_type(lanes)));

/// More than the units' latency times their number.
constexpr int chains = lanes == 16 ? 24 : 12;

/// `step` adds `depth` products to each lane.
template <int depth, Vector (*step)(Vector sum, Vector a, Vector b)>
static double runSteps(double operations) {
  constexpr int perRound = 2 * depth * lanes * chains;
  static volatile float seed = 0.5F;
  Vector a = seed, b = seed;
  std::array<Vector, chains> sums;
  for (Vector &sum : sums)
    sum = seed;
  auto rounds = int64_t(operations / perRound);
  for (int64_t i = 0; i < rounds; ++i) {
#pragma clang loop unroll(full)
    for (Vector &sum : sums)
      sum = step(sum, a, b);
  }
  [[maybe_unused]] volatile Vector keep;
  for (const Vector &sum : sums)
    keep = sum;
  return double(rounds) * perRound;
}

static Vector f32Step(Vector sum, Vector a, Vector b) { return sum * a + b; }
const bench::Peak bench::f32Peak = runSteps<1, f32Step>;

#ifdef __AVX512BF16__
static Vector bf16Step(Vector sum, Vector a, Vector b) {
  return _mm512_dpbf16_ps(sum, __builtin_bit_cast(__m512bh, a),
                          __builtin_bit_cast(__m512bh, b));
}
const bench::Peak bench::bf16Peak = runSteps<2, bf16Step>;
#else
const bench::Peak bench::bf16Peak = nullptr;
#endif

#ifdef __AVX512VNNI__
static Vector int8Step(Vector sum, Vector a, Vector b) {
  return __builtin_bit_cast(Vector,
                            _mm512_dpbusd_epi32(_mm512_castps_si512(sum),
                                                _mm512_castps_si512(a),
                                                _mm512_castps_si512(b)));
}
const bench::Peak bench::int8Peak = runSteps<4, int8Step>;
#else
const bench::Peak bench::int8Peak = nullptr;
#endif
