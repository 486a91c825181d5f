// Teams of libgomp's threads, which keep working in a forked child.

#ifndef UPRAISE_LIB_RUNTIME_THREADS_H
#define UPRAISE_LIB_RUNTIME_THREADS_H

#include <atomic>
#include <cstdint>

namespace upraise::runtime {

using Work = void (*)(void *shared, int64_t thread, int64_t threads);

/// Calls `work` on up to `threads` threads, of which the caller's is the first.
/// Returns false if libgomp is missing.
bool workInTeam(int64_t threads, Work work, void *shared);

/// Unlike libgomp's, it makes no call of the system unless it has to wait long.
class alignas(64) Barrier {
public:
  /// Returns once so many threads have called it.
  void wait(int64_t threads);

private:
  std::atomic<int64_t> arrivals = 0;
};

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_THREADS_H
