// Runs a model piece by piece. Python calls this, so that its callbacks and its
// signal handlers run, and raise, outside of any native code. It is not public.

#ifndef UPRAISE_LIB_RUNTIME_ADVANCE_H
#define UPRAISE_LIB_RUNTIME_ADVANCE_H

#include "upraise/Runtime/Runtime.h"

extern "C" {

struct UpraiseProgress {
  /// As in UpraiseOptions.
  int64_t threads;
  double *seconds;
  /// Null unless the run has paused.
  void *paused;
  /// If not null, what the caller has to compute before the run goes on.
  const char *callback;
  /// Its operands, and then its results.
  const UpraiseTensor *tensors;
};

/// Starts a run, or goes on with the one that has paused. Returns an
/// UpraiseStatus, or -1 at a pause.
int upraiseAdvance(UpraiseModel *model, const UpraiseTensor *inputs,
                   int64_t numInputs, const UpraiseTensor *outputs,
                   int64_t numOutputs, UpraiseProgress *progress);

/// Ends the run, if it has paused.
void upraiseAbandon(UpraiseModel *model, UpraiseProgress *progress);
}

#endif // UPRAISE_LIB_RUNTIME_ADVANCE_H
