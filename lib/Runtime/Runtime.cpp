#include "upraise/Runtime/Runtime.h"
#include "Runtime/Advance.h"
#include "Runtime/Code.h"
#include "Runtime/Cpu.h"
#include "Runtime/Pool.h"
#include "Runtime/Run.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <dlfcn.h>
#include <memory>
#include <sys/mman.h>
#include <utility>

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

/// What a run needs for itself. It grows to fit the largest run so far.
struct Workspace {
  Memory memory;
  int64_t bytes = 0;
  std::vector<int64_t> table;
  std::vector<void *> data;
  Run run;
};

struct Port {
  /// With `Size`s, and with -1 for those that vary.
  TensorType type, described;
};

thread_local std::string lastError;

} // namespace

struct UpraiseModel {
  std::unique_ptr<void, Close> library;
  EntryPoint prepare = nullptr, run = nullptr;
  ResumePoint resume = nullptr;
  SizesFunction computeSizes = nullptr;
  Manifest manifest;
  std::array<std::vector<Port>, 3> ports;

  Memory prepared;
  /// There is one for each concurrent run so far.
  Pool<Workspace> workspaces;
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

static std::string nameOf(UpraiseRole role) {
  return role == UpraiseInput    ? "input"
         : role == UpraiseWeight ? "weight"
                                 : "output";
}

/// Takes `given` for the symbol `number`. Returns what is wrong with that.
static std::string bindSize(const Manifest &manifest, size_t number,
                            int64_t given, std::vector<int64_t> &table) {
  const Manifest::Symbol &symbol = manifest.symbols[number];
  if (table[number] >= 0 && table[number] != given)
    return ": '" + symbol.name + "' is " + std::to_string(table[number]) +
           " elsewhere, and " + std::to_string(given) + " here";
  if (given < symbol.low || given > symbol.high)
    return ": '" + symbol.name + "' must be from " +
           std::to_string(symbol.low) + " to " + std::to_string(symbol.high);
  table[number] = given;
  return "";
}

/// Checks `tensors` against the model's types, and appends their data.
static UpraiseStatus collect(const UpraiseModel &model, UpraiseRole role,
                             const UpraiseTensor *tensors, int64_t count,
                             Workspace &space) {
  const std::vector<Port> &ports = model.ports[role];
  if (count != int64_t(ports.size()))
    return fail(UpraiseWrongType, "expected " + std::to_string(ports.size()) +
                                      " " + nameOf(role) + "(s), but got " +
                                      std::to_string(count));
  for (int64_t i = 0; i < count; ++i) {
    const UpraiseTensor &tensor = tensors[i];
    const TensorType &type = ports[i].type;
    auto refuse = [&](UpraiseStatus status, const std::string &why) {
      TensorType wanted = type,
                 given{tensor.element,
                       {tensor.shape, tensor.shape + tensor.rank}};
      for (Size &size : wanted.shape)
        size = role == UpraiseOutput ? valueOf(size, space.table.data()) : size;
      return fail(status, nameOf(role) + " " + std::to_string(i) + " must be " +
                              wanted.str() + ", but is " + given.str() + why);
    };
    if (!type.acceptsElement(tensor.element))
      return refuse(UpraiseWrongType, "");
    if (tensor.rank != int64_t(type.shape.size()))
      return refuse(UpraiseWrongShape, "");
    for (int64_t d = 0; d < tensor.rank; ++d) {
      std::string why;
      if (role == UpraiseInput && type.shape[d] < 0)
        why = bindSize(model.manifest, ~type.shape[d], tensor.shape[d],
                       space.table);
      if (!why.empty() ||
          tensor.shape[d] != valueOf(type.shape[d], space.table.data()))
        return refuse(UpraiseWrongShape, why);
    }
    space.data.push_back(tensor.data);
  }
  return UpraiseOk;
}

/// Checks the inputs, and works out all sizes from theirs.
static UpraiseStatus takeInputs(const UpraiseModel &model,
                                const UpraiseTensor *inputs, int64_t count,
                                Workspace &space) {
  space.data.clear();
  space.table.assign(model.manifest.tableLength, -1);
  if (UpraiseStatus status = collect(model, UpraiseInput, inputs, count, space))
    return status;
  bool hasNegativeSize = model.computeSizes(space.table.data()) != 0;
  for (const Manifest::Expectation &each : model.manifest.expectations) {
    int64_t expected = valueOf(each.expected, space.table.data()),
            actual = valueOf(each.actual, space.table.data());
    if (expected != actual)
      return fail(UpraiseWrongShape, each.message + ": expected " +
                                         std::to_string(expected) +
                                         ", but got " + std::to_string(actual));
  }
  if (hasNegativeSize)
    return fail(UpraiseWrongShape, "the inputs are too small: a tensor in the "
                                   "model would have a negative size");
  return UpraiseOk;
}

/// Finds room for `space.run`, which then lacks only its entry points.
static UpraiseStatus setUpRun(const UpraiseModel &model,
                              const Manifest::Room &room, void *prepared,
                              Workspace &space, const UpraiseOptions &options) {
  int64_t arena = valueOf(room.arena, space.table.data()),
          scratch = valueOf(room.scratch, space.table.data()), bytes = 0;
  if (__builtin_mul_overflow(scratch, std::max<int64_t>(options.threads, 1),
                             &bytes) ||
      __builtin_add_overflow(bytes, arena, &bytes) || bytes < 0)
    return fail(UpraiseFailed, "the run needs more memory than there can be");
  if (!space.memory || bytes > space.bytes) {
    space.memory.reset();
    space.memory = allocate(space.bytes = bytes);
    if (!space.memory)
      return UpraiseFailed;
  }
  Run &run = space.run = {};
  run.manifest = &model.manifest;
  run.common.tensors = space.data.data();
  run.common.prepared = prepared;
  run.common.arena = space.memory.get();
  run.common.scratch = static_cast<char *>(run.common.arena) + arena;
  run.common.sizes = space.table.data();
  run.scratchBytes = scratch;
  run.options = options;
  return UpraiseOk;
}

static UpraiseStatus statusOf(const Run &run, Run::State state) {
  return state == Run::Failed ? fail(UpraiseFailed, run.error) : UpraiseOk;
}

UpraiseModel *upraiseLoad(const char *path) {
  auto refuse = [&](const std::string &why) {
    fail(UpraiseFailed, std::string("cannot load ") + path + ": " + why);
    return nullptr;
  };
  std::string error = "upraise-compile did not write it";
  auto model = std::make_unique<UpraiseModel>();
  model->library.reset(loadCode(path, error));
  void *library = model->library.get();
  if (!library)
    return refuse(error);

  const auto *text = static_cast<const char *>(dlsym(library, manifestSymbol));
  model->prepare = reinterpret_cast<EntryPoint>(dlsym(library, prepareSymbol));
  model->run = reinterpret_cast<EntryPoint>(dlsym(library, runSymbol));
  model->resume = reinterpret_cast<ResumePoint>(dlsym(library, resumeSymbol));
  model->computeSizes =
      reinterpret_cast<SizesFunction>(dlsym(library, sizesSymbol));
  std::optional<Manifest> manifest =
      text ? Manifest::parse(text, error) : std::nullopt;
  if (!manifest || !model->prepare || !model->run || !model->computeSizes)
    return refuse(error);
  for (const std::string &feature : manifest->features)
    if (!cpuHas(feature))
      return refuse("it was compiled for a CPU with " + feature +
                    ", which this one lacks");
  model->manifest = std::move(*manifest);
  for (const Manifest::Tensor &tensor : model->manifest.tensors) {
    TensorType described = tensor.type;
    for (int64_t &size : described.shape)
      size = std::max<int64_t>(size, -1);
    model->ports[tensor.role].push_back({tensor.type, described});
  }
  return model.release();
}

void upraiseUnload(UpraiseModel *model) { delete model; }

const char *upraiseLastError() { return lastError.c_str(); }

int64_t upraiseCount(const UpraiseModel *model, UpraiseRole role) {
  return int64_t(model->ports[role].size());
}

UpraiseTensor upraiseDescribe(const UpraiseModel *model, UpraiseRole role,
                              int64_t index) {
  const TensorType &type = model->ports[role][index].described;
  return {type.element.c_str(), int64_t(type.shape.size()), type.shape.data(),
          nullptr};
}

UpraiseStatus upraisePrepare(UpraiseModel *model, const UpraiseTensor *weights,
                             int64_t numWeights) {
  Workspace space;
  if (UpraiseStatus status =
          collect(*model, UpraiseWeight, weights, numWeights, space))
    return status;
  Memory prepared = allocate(model->manifest.preparedBytes);
  if (!prepared)
    return UpraiseFailed;
  if (UpraiseStatus status = setUpRun(*model, model->manifest.toPrepare,
                                      prepared.get(), space, {}))
    return status;
  space.run.start = model->prepare;
  UpraiseStatus status = statusOf(space.run, space.run.finish());
  if (status == UpraiseOk)
    model->prepared = std::move(prepared);
  return status;
}

UpraiseStatus upraiseOutputSizes(UpraiseModel *model,
                                 const UpraiseTensor *inputs, int64_t numInputs,
                                 int64_t *sizes) {
  Pool<Workspace>::Loan space = model->workspaces.borrow();
  if (UpraiseStatus status = takeInputs(*model, inputs, numInputs, *space))
    return status;
  for (const Port &output : model->ports[UpraiseOutput])
    for (Size size : output.type.shape)
      *sizes++ = valueOf(size, space->table.data());
  return UpraiseOk;
}

/// Checks a call, and makes `space.run` ready to start.
static UpraiseStatus takeCall(const UpraiseModel &model,
                              const UpraiseTensor *inputs, int64_t numInputs,
                              const UpraiseTensor *outputs, int64_t numOutputs,
                              UpraiseOptions options, Workspace &space) {
  constexpr int64_t maxThreads = 1024;
  options.threads = std::min(options.threads, maxThreads);
  if (!model.prepared)
    return fail(UpraiseFailed, "upraisePrepare must come before upraiseRun");
  if (UpraiseStatus status = takeInputs(model, inputs, numInputs, space))
    return status;
  if (UpraiseStatus status =
          collect(model, UpraiseOutput, outputs, numOutputs, space))
    return status;
  UpraiseStatus status = setUpRun(model, model.manifest.toRun,
                                  model.prepared.get(), space, options);
  space.run.start = model.run;
  space.run.resume = model.resume;
  return status;
}

static UpraiseStatus lackCallback(const UpraiseModel &model) {
  return fail(UpraiseFailed, "the model needs a callback for '" +
                                 model.manifest.callbacks[0].name + "'");
}

int upraiseAdvance(UpraiseModel *model, const UpraiseTensor *inputs,
                   int64_t numInputs, const UpraiseTensor *outputs,
                   int64_t numOutputs, UpraiseProgress *progress) {
  if (!model->manifest.callbacks.empty() && !model->resume)
    return lackCallback(*model);
  auto *paused =
      static_cast<Workspace *>(std::exchange(progress->paused, nullptr));
  Pool<Workspace>::Loan space =
      paused ? model->workspaces.adopt(paused) : model->workspaces.borrow();
  if (!paused)
    if (UpraiseStatus status = takeCall(
            *model, inputs, numInputs, outputs, numOutputs,
            {progress->threads, progress->seconds, nullptr, nullptr}, *space))
      return status;
  Run &run = space->run;
  if (Run::State state = run.advance(/*takesBreaks=*/true);
      state != Run::Paused)
    return statusOf(run, state);
  progress->callback = run.due ? run.due->name.c_str() : nullptr;
  progress->tensors = run.dueTensors.data();
  progress->paused = space.release();
  return -1;
}

void upraiseAbandon(UpraiseModel *model, UpraiseProgress *progress) {
  void *paused = std::exchange(progress->paused, nullptr);
  model->workspaces.adopt(static_cast<Workspace *>(paused)).reset();
}

UpraiseStatus upraiseRunWith(UpraiseModel *model, const UpraiseTensor *inputs,
                             int64_t numInputs, const UpraiseTensor *outputs,
                             int64_t numOutputs, const UpraiseOptions *given) {
  UpraiseOptions options = given ? *given : UpraiseOptions{};
  if (!model->manifest.callbacks.empty() && !options.callback)
    return lackCallback(*model);
  Pool<Workspace>::Loan space = model->workspaces.borrow();
  if (UpraiseStatus status = takeCall(*model, inputs, numInputs, outputs,
                                      numOutputs, options, *space))
    return status;
  return statusOf(space->run, space->run.finish());
}

UpraiseStatus upraiseRun(UpraiseModel *model, const UpraiseTensor *inputs,
                         int64_t numInputs, const UpraiseTensor *outputs,
                         int64_t numOutputs) {
  return upraiseRunWith(model, inputs, numInputs, outputs, numOutputs, nullptr);
}
