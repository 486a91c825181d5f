#ifndef UPRAISE_BENCH_KERNEL_PEAK_H
#define UPRAISE_BENCH_KERNEL_PEAK_H

namespace upraise::bench {

/// Does about `flops` operations as independent FMAs on the widest registers,
/// with no memory traffic. Returns how many it did.
double runFmas(double flops);

} // namespace upraise::bench

#endif // UPRAISE_BENCH_KERNEL_PEAK_H
