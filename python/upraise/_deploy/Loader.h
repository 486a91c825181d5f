/* Opens a directory that `python -m upraise compile` has written.
 *
 * model.weights is little-endian: a header, an entry for each tensor, and the
 * elements. The weights come first, in the library's order, then the state. */

#ifndef UPRAISE_LOADER_H
#define UPRAISE_LOADER_H

#include "upraise/Runtime/Runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UPRAISE_WEIGHTS_VERSION 1

/** Why a function below has failed. */
struct UpraiseError {
  char message[512];
};

struct UpraiseWeightsHeader {
  char magic[8];
  uint32_t version;
  /** The CRC-32 of all that follows it. */
  uint32_t checksum;
  uint32_t libraryChecksum;
  uint32_t numTensors;
};

struct UpraiseWeightsEntry {
  /** The input that this is the first value of, or -1 for a weight. */
  int64_t input;
  uint64_t offset, bytes;
};

struct UpraiseFile {
  char path[4096];
  unsigned char *data;
  size_t bytes;
};

/** zlib's, eight bytes at a time. */
static inline uint32_t upraiseChecksum(const unsigned char *data, size_t n) {
  uint32_t table[8][256], sum = 0xFFFFFFFF;
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t rest = byte;
    for (int bit = 0; bit < 64; ++bit)
      table[bit / 8][byte] = rest = rest >> 1 ^ (rest & 1 ? 0xEDB88320 : 0);
  }
  for (; n >= 8; n -= 8, data += 8) {
    uint64_t word;
    memcpy(&word, data, 8);
    word ^= sum;
    sum = 0;
    for (int i = 0; i < 8; ++i)
      sum ^= table[7 - i][word >> 8 * i & 255];
  }
  for (; n > 0; --n)
    sum = sum >> 8 ^ table[0][(sum ^ *data++) & 255];
  return ~sum;
}

static inline int upraiseRefuse(struct UpraiseError *error, const char *what,
                                const char *why) {
  snprintf(error->message, sizeof error->message, "%.200s%.300s", what, why);
  return 0;
}

/** Whether it succeeds or not, the caller frees the file's data. */
static inline int upraiseReadFile(const char *directory, const char *name,
                                  struct UpraiseFile *file,
                                  struct UpraiseError *error) {
  snprintf(file->path, sizeof file->path, "%s/%s", directory, name);
  FILE *stream = fopen(file->path, "rb");
  long size = stream && !fseek(stream, 0, SEEK_END) ? ftell(stream) : -1;
  file->bytes = (size_t)size;
  file->data = size < 0 ? NULL : (unsigned char *)malloc(file->bytes + 1);
  int isRead = file->data && !fseek(stream, 0, SEEK_SET) &&
               fread(file->data, 1, file->bytes, stream) == file->bytes;
  if (stream)
    fclose(stream);
  return isRead || upraiseRefuse(error, file->path, " cannot be read");
}

static inline const struct UpraiseWeightsHeader *
upraiseHeader(const struct UpraiseFile *weights) {
  return (const struct UpraiseWeightsHeader *)(const void *)weights->data;
}

static inline const struct UpraiseWeightsEntry *
upraiseEntries(const struct UpraiseFile *weights) {
  const void *entries = upraiseHeader(weights) + 1;
  return (const struct UpraiseWeightsEntry *)entries;
}

static inline int upraiseEntriesFit(const struct UpraiseFile *weights) {
  const struct UpraiseWeightsEntry *entry = upraiseEntries(weights);
  uint32_t count = upraiseHeader(weights)->numTensors;
  if (count >
      (weights->bytes - sizeof(struct UpraiseWeightsHeader)) / sizeof *entry)
    return 0;
  for (; count > 0; --count, ++entry)
    if (entry->offset % 64 || entry->offset > weights->bytes ||
        entry->bytes > weights->bytes - entry->offset)
      return 0;
  return 1;
}

static inline uint64_t upraiseBytesOf(struct UpraiseTensor tensor) {
  const char *bits = strpbrk(tensor.element, "0123456789");
  uint64_t bytes = bits ? (strtoull(bits, NULL, 10) + 7) / 8 : 8;
  bytes *= strstr(tensor.element, "complex") ? 2 : 1;
  for (int64_t i = 0; i < tensor.rank; ++i)
    bytes *= (uint64_t)tensor.shape[i];
  return bytes;
}

static inline int upraiseReadWeights(const char *directory,
                                     struct UpraiseFile *file,
                                     struct UpraiseError *error) {
  if (!upraiseReadFile(directory, "model.weights", file, error))
    return 0;
  const struct UpraiseWeightsHeader *header = upraiseHeader(file);
  if (file->bytes < sizeof *header || memcmp(header->magic, "UPRAISEW", 8))
    return upraiseRefuse(error, file->path, " is not a weights file");
  if (header->version != UPRAISE_WEIGHTS_VERSION)
    return upraiseRefuse(error, file->path,
                         " has a version that this header cannot read");
  if (header->checksum != upraiseChecksum(file->data + 16, file->bytes - 16) ||
      !upraiseEntriesFit(file))
    return upraiseRefuse(error, file->path, " is damaged");
  return 1;
}

static inline int upraisePrepareFrom(struct UpraiseModel *model,
                                     const struct UpraiseFile *weights,
                                     struct UpraiseError *error) {
  int64_t count = upraiseCount(model, UpraiseWeight);
  for (int64_t i = 0; i < count; ++i)
    if (i >= upraiseHeader(weights)->numTensors ||
        upraiseEntries(weights)[i].bytes !=
            upraiseBytesOf(upraiseDescribe(model, UpraiseWeight, i)))
      return upraiseRefuse(error, weights->path,
                           " does not have the model's weights");
  struct UpraiseTensor *tensors =
      (struct UpraiseTensor *)calloc((size_t)count + 1, sizeof *tensors);
  if (!tensors)
    return upraiseRefuse(error, "out of memory", "");
  for (int64_t i = 0; i < count; ++i) {
    tensors[i] = upraiseDescribe(model, UpraiseWeight, i);
    tensors[i].data = weights->data + upraiseEntries(weights)[i].offset;
  }
  int isReady = upraisePrepare(model, tensors, count) == UpraiseOk;
  free(tensors);
  return isReady || upraiseRefuse(error, "", upraiseLastError());
}

static inline int upraiseCheckLibrary(const char *directory,
                                      const struct UpraiseFile *weights,
                                      struct UpraiseFile *library,
                                      struct UpraiseError *error) {
  int isRight = upraiseReadFile(directory, "model.so", library, error) &&
                (upraiseHeader(weights)->libraryChecksum ==
                     upraiseChecksum(library->data, library->bytes) ||
                 upraiseRefuse(error, library->path,
                               " is damaged, or belongs to other weights"));
  free(library->data);
  return isRight;
}

/** Checks both files, loads the library and packs the weights. Returns a model
 * for upraiseRun and upraiseUnload, or null. */
static inline struct UpraiseModel *upraiseOpen(const char *directory,
                                               struct UpraiseError *error) {
  struct UpraiseFile weights = {"", NULL, 0}, library = {"", NULL, 0};
  struct UpraiseModel *model = NULL;
  /* The system's loader can crash on a damaged library. */
  if (upraiseReadWeights(directory, &weights, error) &&
      upraiseCheckLibrary(directory, &weights, &library, error) &&
      !(model = upraiseLoad(library.path)))
    upraiseRefuse(error, "", upraiseLastError());
  /* A new one may have been deployed between the check and the loading. */
  if (model && !(upraiseCheckLibrary(directory, &weights, &library, error) &&
                 upraisePrepareFrom(model, &weights, error))) {
    upraiseUnload(model);
    model = NULL;
  }
  free(weights.data);
  return model;
}

/** Fills `data`, of the size `bytes`, with the first value of an input that
 * holds state. Returns 0 on failure. */
static inline int upraiseInitialState(const char *directory, int64_t input,
                                      void *data, size_t bytes,
                                      struct UpraiseError *error) {
  struct UpraiseFile weights = {"", NULL, 0};
  int isFound = 0;
  if (upraiseReadWeights(directory, &weights, error)) {
    for (uint32_t i = 0; i < upraiseHeader(&weights)->numTensors; ++i) {
      const struct UpraiseWeightsEntry *entry = upraiseEntries(&weights) + i;
      if (input >= 0 && entry->input == input && entry->bytes == bytes) {
        memcpy(data, weights.data + entry->offset, bytes);
        isFound = 1;
      }
    }
    if (!isFound)
      upraiseRefuse(error, weights.path, " has no such state");
  }
  free(weights.data);
  return isFound;
}

#endif /* UPRAISE_LOADER_H */
