#ifndef UPRAISE_BENCH_KERNEL_PEAK_H
#define UPRAISE_BENCH_KERNEL_PEAK_H

namespace upraise::bench {

/// Does about so many operations as independent steps on the widest registers,
/// with no memory traffic. Returns how many it did.
using Peak = double (*)(double operations);

/// The last two are null if the host has no instruction for such products.
extern const Peak f32Peak, bf16Peak, int8Peak;

} // namespace upraise::bench

#endif // UPRAISE_BENCH_KERNEL_PEAK_H
