#include "Peak.h"

#include <array>
#include <cstdint>

#if defined(__AVX512F__)
constexpr int lanes = 16;
#elif defined(__AVX__)
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif

using Vector = float __attribute__((ext_vector_type(lanes)));

/// More than the FMA units' latency times their number.
constexpr int chains = 12;

double upraise::bench::runFmas(double flops) {
  constexpr int flopsPerStep = 2 * lanes * chains;
  static volatile float seed = 0.5F;
  Vector factor = seed, addend = seed;
  std::array<Vector, chains> sums;
  for (Vector &sum : sums)
    sum = seed;
  auto steps = int64_t(flops / flopsPerStep);
  for (int64_t i = 0; i < steps; ++i) {
#pragma clang loop unroll(full)
    for (Vector &sum : sums)
      sum = sum * factor + addend;
  }
  Vector total = 0;
  for (const Vector &sum : sums)
    total += sum;
  [[maybe_unused]] volatile Vector keep = total;
  return double(steps) * flopsPerStep;
}
