#include "Runtime/Run.h"

#include <atomic>
#include <chrono>
#include <dlfcn.h>
#include <limits>

using namespace upraise;
using namespace upraise::runtime;
using Clock = std::chrono::steady_clock;

namespace {

/// Loaded by name, so that a process with PyTorch shares PyTorch's threads, and
/// one that runs on a single thread does not need it.
struct Gomp {
  template <typename Function>
  Function *find(const char *name) const {
    return library ? reinterpret_cast<Function *>(dlsym(library, name))
                   : nullptr;
  }

  void *library = dlopen("libgomp.so.1", RTLD_NOW | RTLD_LOCAL);
  using Parallel = void(void (*)(void *), void *, unsigned, unsigned);
  Parallel *parallel = find<Parallel>("GOMP_parallel");
  void (*barrier)() = find<void()>("GOMP_barrier");
  int (*thread)() = find<int()>("omp_get_thread_num");
  int (*threads)() = find<int()>("omp_get_num_threads");
};

const Gomp &gomp() {
  static const Gomp loaded;
  return loaded;
}

struct Team {
  EntryPoint entry;
  const Manifest &manifest;
  const Worker &common;
  int64_t scratchBytes;
  const UpraiseOptions &options;

  /// A thread that is already in the next step must not stop those that have
  /// yet to leave the barrier, so a failure has the number of its step.
  std::atomic<int64_t> failedStep = std::numeric_limits<int64_t>::max();
  /// A check's number, or the complement of a callback's.
  std::atomic<int32_t> status = 0;
  Clock::time_point stepStart = {};
};

struct Member : Worker {
  Team *team;
  int64_t step;
};

} // namespace

static int32_t finishStep(Worker *worker, int32_t status) {
  Member &member = *static_cast<Member *>(worker);
  Team &team = *member.team;
  if (status != 0) {
    team.status = status;
    team.failedStep = member.step;
  }
  if (member.threads > 1)
    gomp().barrier();
  if (member.thread == 0 && team.options.seconds) {
    Clock::time_point now = Clock::now();
    team.options.seconds[member.step] =
        std::chrono::duration<double>(now - team.stepStart).count();
    team.stepStart = now;
  }
  return team.failedStep <= member.step++;
}

static int32_t callBack(Worker *worker, int64_t number, void *const *data) {
  const Team &team = *static_cast<Member *>(worker)->team;
  const Manifest::Callback &callback = team.manifest.callbacks[number];
  std::vector<TensorType> types = callback.operands;
  types.insert(types.end(), callback.results.begin(), callback.results.end());
  std::vector<UpraiseTensor> tensors;
  for (TensorType &type : types) {
    for (Size &size : type.shape)
      size = valueOf(size, worker->sizes);
    tensors.push_back({type.element.c_str(), int64_t(type.shape.size()),
                       type.shape.data(), *data++});
  }
  auto numOperands = int64_t(callback.operands.size());
  bool hasFailed = team.options.callback(
      team.options.context, callback.name.c_str(), tensors.data(), numOperands,
      tensors.data() + numOperands, int64_t(callback.results.size()));
  return hasFailed ? ~int32_t(number) : 0;
}

static void work(Team &team, int64_t thread, int64_t threads) {
  Member member{team.common, &team, 0};
  member.scratch =
      static_cast<char *>(member.scratch) + thread * team.scratchBytes;
  member.thread = thread;
  member.threads = threads;
  member.finishStep = finishStep;
  member.callBack = callBack;
  team.entry(&member);
}

std::optional<std::string> runtime::runSteps(EntryPoint entry,
                                             const Manifest &manifest,
                                             const Worker &common,
                                             int64_t scratchBytes,
                                             const UpraiseOptions &options) {
  Team team{entry, manifest, common, scratchBytes, options};
  if (options.seconds)
    team.stepStart = Clock::now();
  if (options.threads <= 1)
    work(team, 0, 1);
  else if (!gomp().parallel)
    return "several threads need libgomp.so.1: apt install libgomp1";
  else
    gomp().parallel(
        [](void *shared) {
          work(*static_cast<Team *>(shared), gomp().thread(), gomp().threads());
        },
        &team, options.threads, 0);

  int32_t status = team.status;
  if (status == 0)
    return std::nullopt;
  if (status < 0)
    return "the callback '" + manifest.callbacks[~status].name + "' failed";
  return size_t(status) <= manifest.checks.size() ? manifest.checks[status - 1]
                                                  : "an unknown check failed";
}
