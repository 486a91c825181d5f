// Takes a team of threads through the steps of an entry point.

#ifndef UPRAISE_LIB_RUNTIME_RUN_H
#define UPRAISE_LIB_RUNTIME_RUN_H

#include "Runtime/Journal.h"

#include <chrono>

namespace upraise::runtime {

/// A run pauses before each callback, which then has all threads to itself.
struct Run {
  enum State { Finished, Paused, Failed };

  /// Goes on until a callback is due, which the caller then computes, or if
  /// `takesBreaks`, for about a tenth of a second.
  State advance(bool takesBreaks);
  /// Goes on to the end, with the callback of the options.
  State finish();

  StartPoint start = nullptr;
  /// Without it, the run does not pause.
  ResumePoint resume = nullptr;
  const Manifest *manifest = nullptr;
  Journal *journal = nullptr;
  /// Each thread gets a copy, and its own `scratchBytes` from `scratch` on.
  Worker common = {};
  int64_t scratchBytes = 0;
  UpraiseOptions options = {};
  /// If not null, counts how often each step runs.
  int64_t *runs = nullptr;

  int64_t nextStep = 0;
  std::chrono::steady_clock::time_point stepStart;
  /// The callback that is due, and its operands and then its results.
  const Manifest::Callback *due = nullptr;
  std::vector<TensorType> dueTypes;
  std::vector<UpraiseTensor> dueTensors;
  /// Why it has failed.
  std::string error;
};

} // namespace upraise::runtime

#endif // UPRAISE_LIB_RUNTIME_RUN_H
