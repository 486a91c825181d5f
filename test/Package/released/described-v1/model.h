/* The tensors of upraiseRun for this model:
 *
 *   input 0: float32 [?, 6], 'x'
 *   input 1: int64 [], the state 'calls'
 *   output 0: float32 [?, 3]
 *   output 1: int64 []
 *   output 2: int64 []
 *   output 3: the new value of input 1
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Loads and runs the libraries that upraise-compile writes. This is plain C,
 * and needs neither LLVM nor MLIR. */

#ifndef UPRAISE_RUNTIME_RUNTIME_H
#define UPRAISE_RUNTIME_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct UpraiseModel;

/** A dense array in row-major order. */
struct UpraiseTensor {
  /** As MLIR spells it, such as "f32". An i1 takes a byte. */
  const char *element;
  int64_t rank;
  const int64_t *shape;
  void *data;
};

/** Weights are the arguments of @main that are marked `up.weight`. */
enum UpraiseRole { UpraiseInput, UpraiseWeight, UpraiseOutput };

enum UpraiseStatus {
  UpraiseOk,
  /** The number of tensors, or an element type, is wrong. */
  UpraiseWrongType,
  UpraiseWrongShape,
  /** A check in the model failed, memory ran out, or calls are out of order. */
  UpraiseFailed
};

/** Loads a copy of what the file holds now. Returns null on failure. */
struct UpraiseModel *upraiseLoad(const char *path);
void upraiseUnload(struct UpraiseModel *model);

/** Why one of the next two functions has failed. They also take null for it,
 * since upraiseLastError says the same. */
struct UpraiseError {
  char message[512];
};

/** Checks and loads a directory that Upraise has deployed, and maps its
 * weights. Returns a model for upraiseRun and upraiseUnload, or null. */
struct UpraiseModel *upraiseOpen(const char *directory,
                                 struct UpraiseError *error);

/** Fills `data`, of the size `bytes`, with the first value of an input that
 * holds state. Returns 0 on failure. */
int upraiseInitialState(const char *directory, int64_t input, void *data,
                        size_t bytes, struct UpraiseError *error);

/** Why this thread's last call failed. */
const char *upraiseLastError(void);

int64_t upraiseCount(const struct UpraiseModel *model, enum UpraiseRole role);
/** The tensor at `index`, which must be below the count. Its data is null, and
 * a size that depends on the call is -1. */
struct UpraiseTensor upraiseDescribe(const struct UpraiseModel *model,
                                     enum UpraiseRole role, int64_t index);

/** Folds and packs the weights, which the caller may then free. It must come
 * before the first run, even with no weights, and never during one. */
enum UpraiseStatus upraisePrepare(struct UpraiseModel *model,
                                  const struct UpraiseTensor *weights,
                                  int64_t numWeights);

/** Writes the sizes of all outputs for these inputs, one after the other. The
 * inputs' data is not read. */
enum UpraiseStatus upraiseOutputSizes(struct UpraiseModel *model,
                                      const struct UpraiseTensor *inputs,
                                      int64_t numInputs, int64_t *sizes);

/** The number of the entry point that takes these inputs. Their data is not
 * read. */
int64_t upraiseEntryPoint(const struct UpraiseModel *model,
                          const struct UpraiseTensor *inputs,
                          int64_t numInputs);

/** The input whose new value this output is, or -1. */
int64_t upraiseUpdatedInput(const struct UpraiseModel *model, int64_t output);

/** Fills the outputs, which must overlap no other tensor. But one that updates
 * an input may be that input, which a run that fails then leaves as it was.
 * Threads may run one model at the same time. */
enum UpraiseStatus upraiseRun(struct UpraiseModel *model,
                              const struct UpraiseTensor *inputs,
                              int64_t numInputs,
                              const struct UpraiseTensor *outputs,
                              int64_t numOutputs);

/** Computes the external function `name`, on the thread that started the run.
 * Anything but 0 ends the run. */
typedef int (*UpraiseCallback)( // NOLINT(modernize-use-using)
    void *context, const char *name, const struct UpraiseTensor *operands,
    int64_t numOperands, const struct UpraiseTensor *results,
    int64_t numResults);

/** All zero is what upraiseRun does. */
struct UpraiseOptions {
  /** More than one needs libgomp. The results are the same for any number. */
  int64_t threads;
  /** If not null, gets the time of each of the `steps` in the report of the
   * entry point. */
  double *seconds;
  UpraiseCallback callback;
  void *context;
};

enum UpraiseStatus
upraiseRunWith(struct UpraiseModel *model, const struct UpraiseTensor *inputs,
               int64_t numInputs, const struct UpraiseTensor *outputs,
               int64_t numOutputs, const struct UpraiseOptions *options);

#ifdef __cplusplus
}
#endif

#endif /* UPRAISE_RUNTIME_RUNTIME_H */
