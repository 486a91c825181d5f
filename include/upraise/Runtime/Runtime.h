/* Loads and runs the libraries that upraise-compile writes. This is plain C,
 * and needs neither LLVM nor MLIR. */

#ifndef UPRAISE_RUNTIME_RUNTIME_H
#define UPRAISE_RUNTIME_RUNTIME_H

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

/** Returns null on failure. */
struct UpraiseModel *upraiseLoad(const char *path);
void upraiseUnload(struct UpraiseModel *model);

/** Why this thread's last call failed. */
const char *upraiseLastError(void);

int64_t upraiseCount(const struct UpraiseModel *model, enum UpraiseRole role);
/** The tensor at `index`, which must be below the count. Its data is null. */
struct UpraiseTensor upraiseDescribe(const struct UpraiseModel *model,
                                     enum UpraiseRole role, int64_t index);

/** Folds and packs the weights, which the caller may then free. It must come
 * before the first run, even with no weights, and never during one. */
enum UpraiseStatus upraisePrepare(struct UpraiseModel *model,
                                  const struct UpraiseTensor *weights,
                                  int64_t numWeights);

/** Fills the outputs, which must overlap no other tensor. Threads may run one
 * model at the same time. */
enum UpraiseStatus upraiseRun(struct UpraiseModel *model,
                              const struct UpraiseTensor *inputs,
                              int64_t numInputs,
                              const struct UpraiseTensor *outputs,
                              int64_t numOutputs);

#ifdef __cplusplus
}
#endif

#endif /* UPRAISE_RUNTIME_RUNTIME_H */
