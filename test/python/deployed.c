/* deployed DIR ROWS CALLS: runs a model whose tensors are all f32, and prints
 * its first output after each call. A dynamic size is ROWS. The elements of
 * input 0 count up, and input 1, if there is one, is state. */

#include "model.h"

enum { MaxTensors = 2, MaxRank = 4 };

static size_t bytesOf(struct UpraiseTensor tensor) {
  size_t bytes = sizeof(float);
  for (int64_t dim = 0; dim < tensor.rank; ++dim)
    bytes *= (size_t)tensor.shape[dim];
  return bytes;
}

static int fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  return 1;
}

int main(int argc, char **argv) {
  if (argc != 4)
    return fail("usage: deployed DIR ROWS CALLS");
  struct UpraiseError error;
  struct UpraiseModel *model = upraiseOpen(argv[1], &error);
  if (!model)
    return fail(error.message);

  int64_t count = upraiseCount(model, UpraiseInput);
  int64_t shape[MaxRank], sizes[MaxTensors * MaxRank], *next = sizes;
  struct UpraiseTensor in[MaxTensors], out[MaxTensors];
  for (int64_t i = 0; i < count; ++i)
    in[i] = upraiseDescribe(model, UpraiseInput, i);
  for (int64_t dim = 0; dim < in[0].rank; ++dim)
    shape[dim] = in[0].shape[dim] < 0 ? atoi(argv[2]) : in[0].shape[dim];
  in[0].shape = shape;
  if (upraiseOutputSizes(model, in, count, sizes))
    return fail(upraiseLastError());
  for (int64_t i = 0; i < count; ++i) {
    out[i] = upraiseDescribe(model, UpraiseOutput, i);
    out[i].shape = next;
    next += out[i].rank;
    in[i].data = malloc(bytesOf(in[i]));
    out[i].data = malloc(bytesOf(out[i]));
  }

  for (size_t i = 0; i < bytesOf(in[0]) / sizeof(float); ++i)
    ((float *)in[0].data)[i] = (float)i / 16;
  if (count == 2 &&
      !upraiseInitialState(argv[1], 1, in[1].data, bytesOf(in[1]), &error))
    return fail(error.message);
  for (int call = 0; call < atoi(argv[3]); ++call) {
    if (upraiseRun(model, in, count, out, count))
      return fail(upraiseLastError());
    for (size_t i = 0; i < bytesOf(out[0]) / sizeof(float); ++i)
      printf("%.9g\n", (double)((float *)out[0].data)[i]);
    if (count == 2)
      memcpy(in[1].data, out[1].data, bytesOf(in[1]));
  }
  upraiseUnload(model);
  return 0;
}
