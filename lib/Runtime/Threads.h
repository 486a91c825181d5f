// Teams of libgomp's threads, which keep working in a forked child.

#ifndef UPRAISE_LIB_RUNTIME_THREADS_H
#define UPRAISE_LIB_RUNTIME_THREADS_H

#include <cstdint>

namespace upraise::runtime {

using Work = void (*)(void *shared, int64_t thread, int64_t threads);

/// Calls `work` on up to `threads` threads, of which the caller's is the first.
/// Returns false if libgomp is missing.
bool workInTeam(int64_t threads, Work work, void *shared);

/// Returns once each thread of the caller's team has called it.
void waitForTeam();

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_THREADS_H
