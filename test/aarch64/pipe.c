/* pipe DIR THREADS: runs a model with one static input and one output, from
 * the standard input to the standard output. Each has at most a megabyte. */

#include "model.h"

static int fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  return 1;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return fail("usage: pipe DIR THREADS");
  struct UpraiseError error;
  struct UpraiseModel *model = upraiseOpen(argv[1], &error);
  if (!model)
    return fail(error.message);

  static uint64_t x[1 << 17], y[1 << 17];
  struct UpraiseTensor in = upraiseDescribe(model, UpraiseInput, 0),
                       out = upraiseDescribe(model, UpraiseOutput, 0);
  in.data = x;
  out.data = y;
  if (!fread(x, 1, sizeof x, stdin))
    return fail("there is no input");
  struct UpraiseOptions options = {.threads = atoi(argv[2])};
  if (upraiseRunWith(model, &in, 1, &out, 1, &options))
    return fail(upraiseLastError());
  fwrite(y, 1, sizeof y, stdout);
  upraiseUnload(model);
  return 0;
}
