// libgomp keeps idle threads for each thread that has started a team. A fork
// copies that list but not the threads, and the child's next team would wait
// for them forever. So they are ended before each fork.

#include "Runtime/Threads.h"
#include "Runtime/Private.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

using namespace upraise;
using namespace upraise::runtime;

static constexpr const char *gompName = "libgomp.so.1";

namespace {

/// Loaded by name, so that a process with PyTorch shares PyTorch's threads, and
/// one that runs on a single thread does not need it.
struct Gomp {
  template <typename Function>
  Function *find(const char *name) const {
    return library ? reinterpret_cast<Function *>(dlsym(library, name))
                   : nullptr;
  }

  void *library = dlopen(gompName, RTLD_NOW | RTLD_LOCAL);
  using Parallel = void(void (*)(void *), void *, unsigned, unsigned);
  Parallel *parallel = find<Parallel>("GOMP_parallel");
  int (*thread)() = find<int()>("omp_get_thread_num");
  int (*threads)() = find<int()>("omp_get_num_threads");
  int (*maxThreads)() = find<int()>("omp_get_max_threads");
  int (*hostDevice)() = find<int()>("omp_get_initial_device");
  int (*pause)(int, int) = find<int(int, int)>("omp_pause_resource");
};

struct Job {
  Work work;
  void *shared;
  int64_t threads;
};

} // namespace

/// A child would inherit the lock that guards a plain static, if it is held.
static const Gomp &gomp() {
  static std::atomic<const Gomp *> loaded = nullptr;
  if (const Gomp *known = loaded)
    return *known;
  const Gomp *own = new Gomp, *other = nullptr;
  if (!loaded.compare_exchange_strong(other, own))
    delete own;
  return *loaded;
}

static bool isGompLoaded() {
  void *library = dlopen(gompName, RTLD_LAZY | RTLD_NOLOAD);
  return library && dlclose(library) == 0;
}

static bool isForkedWithoutExec() {
  constexpr unsigned long forkedFlag = 0x40;
  char line[256] = "";
  if (FILE *file = std::fopen("/proc/self/stat", "re")) {
    line[std::fread(line, 1, sizeof line - 1, file)] = 0;
    std::fclose(file);
  }
  // The flags are the seventh word after the program's name.
  const char *word = std::strrchr(line, ')');
  for (int i = 0; word && i < 7; ++i)
    word = std::strchr(word + 1, ' ');
  return word && std::strtoul(word, nullptr, 10) & forkedFlag;
}

/// Whether a fork may have taken the main thread's idle threads away, as one
/// that came before this library was loaded.
static bool mayLackThreads = isForkedWithoutExec() && isGompLoaded();
static thread_local bool isReadyToFork = false;

static bool canUseIdleThreads() {
  return !mayLackThreads || gettid() != getpid();
}

static void endIdleThreads() {
  constexpr int softPause = 1;
  isReadyToFork =
      !isGompLoaded() || (canUseIdleThreads() && gomp().pause &&
                          gomp().pause(softPause, gomp().hostDevice()) == 0);
}

[[gnu::constructor]] static void watchForks() {
  pthread_atfork(endIdleThreads, nullptr,
                 [] { mayLackThreads = !isReadyToFork; });
}

static void startTeam(void *job) {
  gomp().parallel(
      [](void *shared) {
        const Job &job = *static_cast<Job *>(shared);
        job.work(job.shared, gomp().thread(), gomp().threads());
      },
      job, static_cast<Job *>(job)->threads, 0);
}

bool runtime::workInTeam(int64_t threads, Work work, void *shared) {
  Job job{work, shared, threads};
  if (threads <= 1)
    work(shared, 0, 1);
  else if (!gomp().parallel)
    return false;
  else if (canUseIdleThreads())
    startTeam(&job);
  else // A team inside another gets new threads.
    gomp().parallel(startTeam, &job, 1, 0);
  return true;
}

int64_t upraiseDefaultThreads() {
  return gomp().maxThreads ? gomp().maxThreads() : 1;
}

/// A short wait must not cost a call of the system, and a long one must leave
/// the core to others.
static void idle(int64_t attempt) {
  constexpr int64_t spins = 1000, yields = 20000, microseconds = 50;
  if (attempt >= spins + yields)
    usleep(microseconds);
  else if (attempt >= spins)
    sched_yield();
  else
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    asm volatile("yield");
#endif
}

void Barrier::wait(int64_t threads) {
  int64_t all = (arrivals++ / threads + 1) * threads;
  for (int64_t attempt = 0; arrivals < all; ++attempt)
    idle(attempt);
}
