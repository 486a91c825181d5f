#include "upraise/Runtime/Runtime.h"
#include "Runtime/Manifest.h"

#include <array>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <memory>
#include <mutex>
#include <sys/mman.h>

using namespace upraise;
using namespace upraise::runtime;

namespace {

struct Free {
  void operator()(void *memory) const { std::free(memory); }
};
using Memory = std::unique_ptr<void, Free>;

struct Close {
  void operator()(void *library) const { dlclose(library); }
};

thread_local std::string lastError;

} // namespace

struct UpraiseModel {
  std::unique_ptr<void, Close> library;
  EntryPoint prepare = nullptr, run = nullptr;
  Manifest manifest;
  std::array<std::vector<TensorType>, 3> typesByRole;

  Memory prepared;
  /// Arenas that no run is using. There is one for each concurrent run so far.
  std::vector<Memory> arenas;
  std::mutex arenasMutex;
};

static UpraiseStatus fail(UpraiseStatus status, std::string message) {
  lastError = std::move(message);
  return status;
}

/// Large blocks ask for huge pages, since kernels stream through them.
static Memory allocate(int64_t bytes) {
  constexpr int64_t hugePage = 2 << 20;
  int64_t alignment = bytes >= hugePage ? hugePage : bufferAlignment;
  size_t size = (bytes / alignment + 1) * alignment;
  Memory memory(std::aligned_alloc(alignment, size));
  if (!memory)
    fail(UpraiseFailed, "cannot allocate " + std::to_string(bytes) + " bytes");
  else if (alignment == hugePage)
    madvise(memory.get(), size, MADV_HUGEPAGE);
  return memory;
}

/// Checks `tensors` against the model's types, and appends their data.
static UpraiseStatus collect(const UpraiseModel &model, UpraiseRole role,
                             const UpraiseTensor *tensors, int64_t count,
                             std::vector<void *> &data) {
  const std::vector<TensorType> &types = model.typesByRole[role];
  std::string name = role == UpraiseInput    ? "input"
                     : role == UpraiseWeight ? "weight"
                                             : "output";
  if (count != int64_t(types.size()))
    return fail(UpraiseWrongType, "expected " + std::to_string(types.size()) +
                                      " " + name + "(s), but got " +
                                      std::to_string(count));
  for (int64_t i = 0; i < count; ++i) {
    const UpraiseTensor &tensor = tensors[i];
    TensorType given{tensor.element,
                     {tensor.shape, tensor.shape + tensor.rank}};
    bool hasRightElement = types[i].acceptsElement(given.element);
    if (!hasRightElement || given.shape != types[i].shape)
      return fail(hasRightElement ? UpraiseWrongShape : UpraiseWrongType,
                  name + " " + std::to_string(i) + " must be " +
                      types[i].str() + ", but is " + given.str());
    data.push_back(tensor.data);
  }
  return UpraiseOk;
}

static UpraiseStatus statusOf(const UpraiseModel &model, int32_t check) {
  if (check == 0)
    return UpraiseOk;
  const std::vector<std::string> &checks = model.manifest.checks;
  return fail(UpraiseFailed, size_t(check) <= checks.size()
                                 ? checks[check - 1]
                                 : "an unknown check failed");
}

UpraiseModel *upraiseLoad(const char *path) {
  auto refuse = [&](const std::string &why) {
    fail(UpraiseFailed, std::string("cannot load ") + path + ": " + why);
    return nullptr;
  };
  // Without a slash, dlopen would search the system's directories.
  std::string file = std::strchr(path, '/') ? path : std::string("./") + path;
  auto model = std::make_unique<UpraiseModel>();
  model->library.reset(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL));
  void *library = model->library.get();
  if (!library)
    return refuse(dlerror());

  const auto *text = static_cast<const char *>(dlsym(library, manifestSymbol));
  model->prepare = reinterpret_cast<EntryPoint>(dlsym(library, prepareSymbol));
  model->run = reinterpret_cast<EntryPoint>(dlsym(library, runSymbol));
  std::string error = "upraise-compile did not write it";
  std::optional<Manifest> manifest =
      text ? Manifest::parse(text, error) : std::nullopt;
  if (!manifest || !model->prepare || !model->run)
    return refuse(error);
  model->manifest = std::move(*manifest);
  for (const Manifest::Tensor &tensor : model->manifest.tensors)
    model->typesByRole[tensor.role].push_back(tensor.type);
  return model.release();
}

void upraiseUnload(UpraiseModel *model) { delete model; }

const char *upraiseLastError() { return lastError.c_str(); }

int64_t upraiseCount(const UpraiseModel *model, UpraiseRole role) {
  return int64_t(model->typesByRole[role].size());
}

UpraiseTensor upraiseDescribe(const UpraiseModel *model, UpraiseRole role,
                              int64_t index) {
  const TensorType &type = model->typesByRole[role][index];
  return {type.element.c_str(), int64_t(type.shape.size()), type.shape.data(),
          nullptr};
}

UpraiseStatus upraisePrepare(UpraiseModel *model, const UpraiseTensor *weights,
                             int64_t numWeights) {
  std::vector<void *> data;
  if (UpraiseStatus status =
          collect(*model, UpraiseWeight, weights, numWeights, data))
    return status;
  Memory prepared = allocate(model->manifest.preparedBytes);
  Memory arena = allocate(model->manifest.prepareArenaBytes);
  if (!prepared || !arena)
    return UpraiseFailed;
  int32_t check = model->prepare(data.data(), prepared.get(), arena.get());
  if (check == 0)
    model->prepared = std::move(prepared);
  return statusOf(*model, check);
}

static Memory takeArena(UpraiseModel &model) {
  std::scoped_lock lock(model.arenasMutex);
  if (model.arenas.empty())
    return allocate(model.manifest.runArenaBytes);
  Memory arena = std::move(model.arenas.back());
  model.arenas.pop_back();
  return arena;
}

UpraiseStatus upraiseRun(UpraiseModel *model, const UpraiseTensor *inputs,
                         int64_t numInputs, const UpraiseTensor *outputs,
                         int64_t numOutputs) {
  if (!model->prepared)
    return fail(UpraiseFailed, "upraisePrepare must come before upraiseRun");
  std::vector<void *> data;
  if (UpraiseStatus status =
          collect(*model, UpraiseInput, inputs, numInputs, data))
    return status;
  if (UpraiseStatus status =
          collect(*model, UpraiseOutput, outputs, numOutputs, data))
    return status;
  Memory arena = takeArena(*model);
  if (!arena)
    return UpraiseFailed;
  int32_t check = model->run(data.data(), model->prepared.get(), arena.get());
  std::scoped_lock lock(model->arenasMutex);
  model->arenas.push_back(std::move(arena));
  return statusOf(*model, check);
}
