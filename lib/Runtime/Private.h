// What Python calls beside the public functions.

#ifndef UPRAISE_LIB_RUNTIME_PRIVATE_H
#define UPRAISE_LIB_RUNTIME_PRIVATE_H

#include "upraise/Runtime/Runtime.h"

extern "C" {

/// As upraisePrepare, but shares what `others`, which are prepared, have made
/// of weights with the same identities. Those are not negative.
UpraiseStatus
upraisePrepareBeside(UpraiseModel *model, const UpraiseTensor *weights,
                     int64_t numWeights, const int64_t *identities,
                     const UpraiseModel *const *others, int64_t numOthers);

/// The prepared weights of a model, without those that it has from others.
const void *upraiseImage(const UpraiseModel *model, int64_t *bytes);

/// In place of upraisePrepareBeside, copies what upraiseImage gave after such a
/// call.
UpraiseStatus upraiseRestoreBeside(UpraiseModel *model, const void *image,
                                   int64_t bytes, const int64_t *identities,
                                   const UpraiseModel *const *others,
                                   int64_t numOthers);

/// Fails unless these are the bytes of a whole model.weights. The message goes
/// on from the file's name.
UpraiseStatus upraiseCheckWeights(const char *file, int64_t bytes);

/// The number of the symbol that a dynamic size of an input gives, and in
/// `range` its least and its greatest value.
int64_t upraiseSymbol(const UpraiseModel *model, int64_t input, int64_t dim,
                      int64_t *range);

/// As many as OpenMP would use, or one without libgomp.
int64_t upraiseDefaultThreads();

/// What a profile learns of a run. All its numbers start from zero.
struct UpraiseTally {
  /// For each step, its time, and how often it has run.
  double *seconds;
  int64_t *runs;
  /// Gets the first sizes of the call, which the steps' flops depend on.
  int64_t *symbols;
  int64_t numSymbols;
};

/// A run goes piece by piece, so that Python's callbacks and signal handlers
/// run, and raise, outside of any native code.
struct UpraiseProgress {
  /// As in UpraiseOptions.
  int64_t threads;
  /// Null, except in a profile.
  const UpraiseTally *tally;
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

/// Ends the run if it has paused, and undoes its writes to inputs.
void upraiseAbandon(UpraiseModel *model, UpraiseProgress *progress);
}

#endif // UPRAISE_LIB_RUNTIME_PRIVATE_H
