/* next_tokens FOLDER COUNT ID...
 *
 * Gives the ids to a deployed decoder, and prints the COUNT likeliest next. */

#include "model.h"

/* The caches follow these, among the inputs and among the outputs. */
enum { Ids, Positions, Mask };
enum { Logits };

static int fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  return 1;
}

/* A float of 16 bits keeps its order as the high half of one of 32. */
static float logitOf(const struct UpraiseTensor *logits, int64_t id) {
  if (strcmp(logits->element, "f32") == 0)
    return ((const float *)logits->data)[id];
  uint32_t bits = (uint32_t)((const uint16_t *)logits->data)[id] << 16;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* For one sequence. Its pages take no memory until they are written. */
static struct UpraiseTensor allocate(struct UpraiseTensor tensor) {
  int64_t *shape = malloc(tensor.rank * sizeof *shape);
  size_t count = shape[0] = 1;
  for (int64_t i = 1; i < tensor.rank; ++i)
    count *= shape[i] = tensor.shape[i];
  tensor.shape = shape;
  tensor.data = calloc(count, sizeof(float));
  return tensor;
}

int main(int argc, char **argv) {
  if (argc < 4 || atoi(argv[2]) < 0)
    return fail("usage: next_tokens FOLDER COUNT ID...");
  struct UpraiseError error;
  struct UpraiseModel *model = upraiseOpen(argv[1], &error);
  if (!model)
    return fail(error.message);

  /* An output that is its input's memory is updated in place. */
  int64_t numIn = upraiseCount(model, UpraiseInput);
  int64_t numOut = upraiseCount(model, UpraiseOutput);
  struct UpraiseTensor in[numIn], out[numOut];
  out[Logits] = allocate(upraiseDescribe(model, UpraiseOutput, Logits));
  for (int64_t i = Logits + 1; i < numOut; ++i)
    out[i] = in[upraiseUpdatedInput(model, i)] =
        allocate(upraiseDescribe(model, UpraiseOutput, i));

  int64_t given = argc - 3, total = given + atoi(argv[2]);
  int64_t *ids = calloc(total, sizeof *ids);
  int64_t *positions = calloc(total, sizeof *positions);
  char *mask = memset(malloc(total), 1, total);
  for (int64_t i = 0; i < total; ++i) {
    ids[i] = i < given ? atoll(argv[3 + i]) : 0;
    positions[i] = i;
  }

  /* The length of the mask says how far the caches are filled. */
  for (int64_t start = 0, end = given; end < total; start = end++) {
    int64_t tokens[] = {1, end - start}, length[] = {1, end};
    in[Ids] = (struct UpraiseTensor){"i64", 2, tokens, ids + start};
    in[Positions] = (struct UpraiseTensor){"i64", 2, tokens, positions + start};
    in[Mask] = (struct UpraiseTensor){"i1", 2, length, mask};
    if (upraiseRun(model, in, numIn, out, numOut))
      return fail(upraiseLastError());
    for (int64_t id = 1; id < out[Logits].shape[1]; ++id)
      if (logitOf(&out[Logits], id) > logitOf(&out[Logits], ids[end]))
        ids[end] = id;
    printf("%lld\n", (long long)ids[end]);
  }
  upraiseUnload(model);
  return 0;
}
