#include "Runtime/Run.h"
#include "Runtime/Threads.h"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <limits>

using namespace upraise;
using namespace upraise::runtime;
using Clock = std::chrono::steady_clock;

static constexpr int64_t never = std::numeric_limits<int64_t>::max();

namespace {

struct Team {
  Run &run;
  /// When to take a break, as `roughMilliseconds` counts.
  int64_t deadline;

  /// A thread that is already in the next step must not stop those that have
  /// yet to leave the barrier, so a stop says after how many barriers.
  std::atomic<int64_t> lastBarrier = never;
  /// The number of a check that has failed, or negative if the run has its
  /// error already.
  std::atomic<int32_t> status = 0;
  Barrier barrier = {};
};

struct Member : Worker {
  Team *team;
  int64_t barriers;
};

} // namespace

/// Takes a few nanoseconds, on any machine.
static int64_t roughMilliseconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return (now.tv_sec * 1000) + (now.tv_nsec / 1000000);
}

static double secondsSinceLastAsked(Run &run) {
  Clock::time_point before = run.stepStart;
  run.stepStart = Clock::now();
  return std::chrono::duration<double>(run.stepStart - before).count();
}

static int32_t finishStep(Worker *worker, int32_t status) {
  Member &member = *static_cast<Member *>(worker);
  Team &team = *member.team;
  if (status != 0)
    team.status = status;
  if (status != 0 || (member.thread == 0 && team.deadline != never &&
                      roughMilliseconds() >= team.deadline))
    team.lastBarrier = member.barriers;
  if (member.threads > 1)
    team.barrier.wait(member.threads);
  Run &run = team.run;
  if (double *seconds = run.options.seconds; seconds && member.thread == 0)
    seconds[member.step] =
        (run.manifest->numSteps > 0 ? seconds[member.step] : 0) +
        secondsSinceLastAsked(run);
  if (run.runs && member.thread == 0)
    ++run.runs[member.step];
  ++member.step;
  bool stops = team.lastBarrier <= member.barriers++;
  if (stops && member.thread == 0)
    run.nextStep = member.step;
  return stops;
}

static bool computeDue(Run &run) {
  const Manifest::Callback &due = *run.due;
  auto numOperands = int64_t(due.operands.size());
  if (run.options.callback(run.options.context, due.name.c_str(),
                           run.dueTensors.data(), numOperands,
                           run.dueTensors.data() + numOperands,
                           int64_t(due.results.size())) == 0)
    return true;
  run.error = "the callback '" + due.name + "' failed";
  return false;
}

static int32_t callBack(Worker *worker, int64_t number, void *const *data) {
  Member &member = *static_cast<Member *>(worker);
  Run &run = member.team->run;
  run.due = &run.manifest->callbacks[number];
  run.dueTypes = run.due->operands;
  run.dueTypes.insert(run.dueTypes.end(), run.due->results.begin(),
                      run.due->results.end());
  run.dueTensors.clear();
  for (TensorType &type : run.dueTypes) {
    for (Size &size : type.shape)
      size = valueOf(size, worker->sizes);
    run.dueTensors.push_back({type.element.c_str(), int64_t(type.shape.size()),
                              type.shape.data(), *data++});
  }
  if (!run.resume)
    return computeDue(run) ? 0 : -1;
  member.team->lastBarrier = member.barriers;
  return 0;
}

static int32_t scatter(Worker *worker, const Scatter *rows) {
  Run &run = static_cast<Member *>(worker)->team->run;
  const char *error = run.journal->write(*rows);
  if (error)
    run.error = error;
  return error ? -1 : 0;
}

static void work(void *shared, int64_t thread, int64_t threads) {
  Team &team = *static_cast<Team *>(shared);
  const Run &run = team.run;
  Member member{run.common, &team, 0};
  member.step = run.nextStep;
  member.scratch =
      static_cast<char *>(member.scratch) + thread * run.scratchBytes;
  member.thread = thread;
  member.threads = threads;
  member.finishStep = finishStep;
  member.callBack = callBack;
  member.scatter = scatter;
  if (run.nextStep == 0)
    run.start(&member);
  else
    run.resume(&member, run.nextStep);
}

Run::State Run::advance(bool takesBreaks) {
  constexpr int64_t millisecondsToBreak = 100;
  if (options.seconds && nextStep == 0)
    std::fill_n(options.seconds, manifest->numSteps, 0);
  if (options.seconds)
    if (double paused = secondsSinceLastAsked(*this); due)
      options.seconds[nextStep - 1] += paused;
  due = nullptr;
  Team team{*this, takesBreaks && resume
                       ? roughMilliseconds() + millisecondsToBreak
                       : never};
  if (!workInTeam(options.threads, work, &team)) {
    error = "several threads need libgomp.so.1: apt install libgomp1";
    return Failed;
  }
  if (int32_t status = team.status) {
    if (status > 0)
      error = size_t(status) <= manifest->checks.size()
                  ? manifest->checks[status - 1]
                  : "an unknown check failed";
    return Failed;
  }
  return team.lastBarrier == never ? Finished : Paused;
}

Run::State Run::finish() {
  State state = Paused;
  while ((state = advance(/*takesBreaks=*/false)) == Paused)
    if (!computeDue(*this))
      return Failed;
  return state;
}
