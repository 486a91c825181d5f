// Loads a library, and says what it takes and gives.

#include "Runtime/Model.h"
#include "Runtime/Code.h"
#include "Runtime/Cpu.h"
#include "Runtime/Private.h"

#include <algorithm>
#include <dlfcn.h>

using namespace upraise;
using namespace upraise::runtime;

static thread_local std::string lastError;

UpraiseStatus runtime::fail(UpraiseStatus status, std::string message) {
  lastError = std::move(message);
  return status;
}

const char *upraiseLastError() { return lastError.c_str(); }

template <typename T>
static bool find(T &found, void *library, const char *name, size_t entry) {
  found = reinterpret_cast<T>(dlsym(library, symbolOf(name, entry).c_str()));
  return found;
}

/// Returns why it cannot, or nothing.
static std::string addEntryPoints(UpraiseModel &model) {
  std::string error = "upraise-compile did not write it";
  void *library = model.library.get();
  const char *text = nullptr;
  for (size_t i = 0; find(text, library, manifestSymbol, i); ++i) {
    EntryPoint &entry = model.entries.emplace_back();
    std::optional<Manifest> manifest = Manifest::parse(text, error);
    find(entry.resume, library, resumeSymbol, i);
    if (!manifest || !find(entry.prepare, library, prepareSymbol, i) ||
        !find(entry.run, library, runSymbol, i) ||
        !find(entry.computeSizes, library, sizesSymbol, i))
      return error;
    for (const std::string &feature : manifest->features)
      if (!cpuHas(feature))
        return "it was compiled for a CPU with " + feature +
               ", which this one lacks";
    entry.manifest = std::move(*manifest);
    for (Manifest::Tensor &tensor : entry.manifest.tensors)
      entry.ports[tensor.role].push_back(tensor.type);
  }
  return model.entries.empty() ? error : "";
}

std::unique_ptr<UpraiseModel> runtime::modelOf(void *library, std::string error,
                                               const std::string &name) {
  auto model = std::make_unique<UpraiseModel>();
  if (library) {
    model->library.reset(library, dlclose);
    error = addEntryPoints(*model);
  }
  if (!error.empty()) {
    fail(UpraiseFailed, "cannot load " + name + ": " + error);
    return nullptr;
  }
  model->described = model->entries.front().ports;
  for (std::vector<TensorType> &types : model->described)
    for (TensorType &type : types)
      for (int64_t &size : type.shape)
        size = std::max<int64_t>(size, -1);
  return model;
}

UpraiseModel *upraiseLoad(const char *path) {
  std::string error;
  void *library = loadCode(path, error);
  return modelOf(library, error, path).release();
}

void upraiseUnload(UpraiseModel *model) { delete model; }

int64_t upraiseCount(const UpraiseModel *model, UpraiseRole role) {
  return int64_t(model->described[role].size());
}

UpraiseTensor upraiseDescribe(const UpraiseModel *model, UpraiseRole role,
                              int64_t index) {
  const TensorType &type = model->described[role][index];
  return {type.element.c_str(), int64_t(type.shape.size()), type.shape.data(),
          nullptr};
}

int64_t upraiseSymbol(const UpraiseModel *model, int64_t input, int64_t dim,
                      int64_t *range) {
  const EntryPoint &entry = model->entries.front();
  int64_t number = ~entry.ports[UpraiseInput][input].shape[dim];
  range[0] = entry.manifest.symbols[number].low;
  range[1] = entry.manifest.symbols[number].high;
  return number;
}

int64_t upraiseUpdatedInput(const UpraiseModel *model, int64_t output) {
  for (const Manifest::Update &update : model->entries.front().manifest.updates)
    if (update.output == output)
      return update.input;
  return -1;
}

/// Whether each size is the entry point's own, or in its range.
static bool takes(const EntryPoint &entry, const UpraiseTensor *inputs,
                  int64_t count) {
  auto fits = [&](Size size, int64_t given) {
    return size < 0 ? given >= entry.manifest.symbols[~size].low &&
                          given <= entry.manifest.symbols[~size].high
                    : given == size;
  };
  const std::vector<TensorType> &ports = entry.ports[UpraiseInput];
  return std::equal(ports.begin(), ports.end(), inputs, inputs + count,
                    [&](const TensorType &type, const UpraiseTensor &input) {
                      return std::equal(type.shape.begin(), type.shape.end(),
                                        input.shape, input.shape + input.rank,
                                        fits);
                    });
}

int64_t upraiseEntryPoint(const UpraiseModel *model,
                          const UpraiseTensor *inputs, int64_t numInputs) {
  for (size_t i = 1; i < model->entries.size(); ++i)
    if (takes(model->entries[i], inputs, numInputs))
      return int64_t(i);
  return 0;
}
