/* Forks, or replaces a library, while models are in use. Each of them scales
 * 9999 floats, and this prints by what. */

#include "upraise/Runtime/Runtime.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Size = 9999 };

static struct UpraiseModel *load(const char *path) {
  struct UpraiseModel *model = upraiseLoad(path);
  if (!model || upraisePrepare(model, NULL, 0))
    fprintf(stderr, "%s\n", upraiseLastError()), exit(1);
  return model;
}

/** Or 0, if not all elements agree. */
static int factorOf(struct UpraiseModel *model, int64_t threads) {
  float x[Size], y[Size] = {0};
  for (int i = 0; i < Size; ++i)
    x[i] = 1;
  int64_t size = Size;
  struct UpraiseTensor input = {"f32", 1, &size, x},
                       output = {"f32", 1, &size, y};
  struct UpraiseOptions options = {threads, NULL, NULL, NULL};
  upraiseRunWith(model, &input, 1, &output, 1, &options);
  for (int i = 0; i < Size; ++i)
    if (y[i] != y[0])
      return 0;
  return (int)y[0];
}

static void *keepRunning(void *model) {
  for (;;)
    factorOf(model, 1);
}

static int factorInDescendant(struct UpraiseModel *model, int generations) {
  int status = factorOf(model, 3);
  if (generations == 0)
    return status;
  pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(factorInDescendant(model, generations - 1));
  }
  waitpid(child, &status, 0);
  if (!WIFEXITED(status))
    exit(1);
  return WEXITSTATUS(status);
}

static void overwrite(const char *to, const char *from) {
  FILE *in = fopen(from, "rb"), *out = fopen(to, "wb");
  for (int byte = fgetc(in); byte != EOF; byte = fgetc(in))
    fputc(byte, out);
  fclose(in);
  fclose(out);
}

int main(int argc, char **argv) {
  struct UpraiseModel *model = load(argv[2]);
  if (strcmp(argv[1], "fork") == 0) {
    pthread_t other;
    pthread_create(&other, NULL, keepRunning, model);
    for (int i = 0; i < 40; ++i)
      printf("%d ", factorInDescendant(model, 1 + (i % 2)));
    fflush(stdout);
    _exit(0);
  }
  printf("%d ", factorOf(model, 1));
  if (strcmp(argv[1], "rename") == 0)
    rename(argv[argc - 1], argv[2]);
  else
    overwrite(argv[2], argv[argc - 1]);
  printf("%d ", factorOf(load(argv[2]), 1));
  printf("%d ", factorOf(model, 1));
  return 0;
}
