// Checks a call, and takes it through an entry point.

#include "Runtime/Model.h"
#include "Runtime/Private.h"

#include <algorithm>
#include <cstring>
#include <utility>

using namespace upraise;
using namespace upraise::runtime;

static UpraiseStatus lackMemory(int64_t bytes) {
  return fail(UpraiseFailed,
              "cannot allocate " + std::to_string(bytes) + " bytes");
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
static UpraiseStatus collect(const EntryPoint &entry, UpraiseRole role,
                             const UpraiseTensor *tensors, int64_t count,
                             Workspace &space) {
  const std::vector<TensorType> &ports = entry.ports[role];
  if (count != int64_t(ports.size()))
    return fail(UpraiseWrongType, "expected " + std::to_string(ports.size()) +
                                      " " + nameOf(role) + "(s), but got " +
                                      std::to_string(count));
  for (int64_t i = 0; i < count; ++i) {
    const UpraiseTensor &tensor = tensors[i];
    const TensorType &type = ports[i];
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
        why = bindSize(entry.manifest, ~type.shape[d], tensor.shape[d],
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
static UpraiseStatus takeInputs(const EntryPoint &entry,
                                const UpraiseTensor *inputs, int64_t count,
                                Workspace &space) {
  space.data.clear();
  space.table.assign(entry.manifest.tableLength, -1);
  if (UpraiseStatus status = collect(entry, UpraiseInput, inputs, count, space))
    return status;
  bool hasNegativeSize = entry.computeSizes(space.table.data()) != 0;
  for (const Manifest::Expectation &each : entry.manifest.expectations) {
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

/// Finds room for `space.run`, which then lacks only its code. It has `spare`
/// bytes before its arena.
static UpraiseStatus setUpRun(const Manifest &manifest,
                              const Manifest::Room &room, int64_t spare,
                              Workspace &space, const UpraiseOptions &options) {
  int64_t arena = valueOf(room.arena, space.table.data()),
          scratch = valueOf(room.scratch, space.table.data()), bytes = 0;
  if (__builtin_mul_overflow(scratch, std::max<int64_t>(options.threads, 1),
                             &bytes) ||
      __builtin_add_overflow(bytes, arena, &bytes) ||
      __builtin_add_overflow(bytes, spare, &bytes) || bytes < 0)
    return fail(UpraiseFailed, "the run needs more memory than there can be");
  if (!space.memory || bytes > space.bytes) {
    space.memory.reset();
    space.memory = allocate(space.bytes = bytes);
    if (!space.memory)
      return lackMemory(bytes);
  }
  Run &run = space.run = {};
  run.manifest = &manifest;
  run.journal = &space.journal;
  run.common.tensors = space.data.data();
  run.common.arena = space.memory.get() + spare;
  run.common.scratch = space.memory.get() + spare + arena;
  run.common.sizes = space.table.data();
  run.scratchBytes = scratch;
  run.options = options;
  space.hasEnded = false;
  return UpraiseOk;
}

static UpraiseStatus conclude(Workspace &space, Run::State state) {
  if (state == Run::Failed) {
    space.journal.undo();
    return fail(UpraiseFailed, space.run.error);
  }
  space.journal.commit();
  return UpraiseOk;
}

static std::unique_ptr<Image> imageBeside(const UpraiseModel &model,
                                          const int64_t *identities,
                                          const UpraiseModel *const *others,
                                          int64_t numOthers) {
  std::vector<const Image *> donors(numOthers);
  for (int64_t i = 0; i < numOthers; ++i)
    donors[i] = others[i]->image.get();
  return std::make_unique<Image>(model.manifests(), identities, donors);
}

UpraiseStatus
upraisePrepareBeside(UpraiseModel *model, const UpraiseTensor *weights,
                     int64_t numWeights, const int64_t *identities,
                     const UpraiseModel *const *others, int64_t numOthers) {
  Workspace space;
  if (UpraiseStatus status = collect(model->entries.front(), UpraiseWeight,
                                     weights, numWeights, space))
    return status;
  auto image = imageBeside(*model, identities, others, numOthers);
  Memory memory = allocate(image->ownBytes());
  if (!memory)
    return lackMemory(image->ownBytes());
  // Its gaps may be written to a file.
  std::memset(memory.get(), 0, image->ownBytes());
  image->place(std::move(memory));
  for (size_t i = 0; i < model->entries.size(); ++i) {
    const EntryPoint &entry = model->entries[i];
    if (UpraiseStatus status =
            setUpRun(entry.manifest, entry.manifest.toPrepare, 0, space, {}))
      return status;
    space.run.start = entry.prepare;
    space.run.common.prepared = image->preparedFor(i);
    space.run.common.isReady = image->readinessFor(i);
    if (UpraiseStatus status = conclude(space, space.run.finish()))
      return status;
  }
  model->image = std::move(image);
  return UpraiseOk;
}

UpraiseStatus upraisePrepare(UpraiseModel *model, const UpraiseTensor *weights,
                             int64_t numWeights) {
  return upraisePrepareBeside(model, weights, numWeights, nullptr, nullptr, 0);
}

const void *upraiseImage(const UpraiseModel *model, int64_t *bytes) {
  *bytes = model->image->ownBytes();
  return model->image->ownMemory();
}

UpraiseStatus upraiseRestoreBeside(UpraiseModel *model, const void *image,
                                   int64_t bytes, const int64_t *identities,
                                   const UpraiseModel *const *others,
                                   int64_t numOthers) {
  auto restored = imageBeside(*model, identities, others, numOthers);
  if (restored->ownBytes() != bytes)
    return fail(UpraiseWrongShape, "the weights are not the model's");
  Memory memory = allocate(bytes);
  if (!memory)
    return lackMemory(bytes);
  std::copy_n(static_cast<const char *>(image), bytes, memory.get());
  restored->place(std::move(memory));
  model->image = std::move(restored);
  return UpraiseOk;
}

UpraiseStatus upraiseOutputSizes(UpraiseModel *model,
                                 const UpraiseTensor *inputs, int64_t numInputs,
                                 int64_t *sizes) {
  model = model->choose(inputs, numInputs);
  if (!model)
    return UpraiseWrongShape;
  const EntryPoint &entry = model->entries.front();
  Pool<Workspace>::Loan space = model->workspaces.borrow();
  if (UpraiseStatus status = takeInputs(entry, inputs, numInputs, *space))
    return status;
  for (const TensorType &output : entry.ports[UpraiseOutput])
    for (Size size : output.shape)
      *sizes++ = valueOf(size, space->table.data());
  return UpraiseOk;
}

/// The caller may pass one memory or two for an update. This gives the code
/// what it needs of those, with `room` for the second if that is lacking.
/// Returns how much room it takes, and with none does nothing else.
static int64_t fitUpdates(const EntryPoint &entry, Workspace &space,
                          char *room) {
  int64_t taken = 0;
  for (const auto &[output, input, isInPlace] : entry.manifest.updates) {
    void *&from = space.data[input],
         *&to = space.data[entry.ports[UpraiseInput].size() + output];
    if (isInPlace == (from == to))
      continue;
    int64_t bytes =
        bytesOf(entry.ports[UpraiseOutput][output], space.table.data());
    if (room && bytes > 0 && isInPlace) {
      from = std::memcpy(to, from, bytes);
    } else if (room && bytes > 0) {
      space.journal.defer(to, room + taken, bytes);
      to = room + taken;
    }
    taken += isInPlace ? 0 : aligned(bytes);
  }
  return taken;
}

/// Checks a call, and makes `space.run` ready to start.
static UpraiseStatus takeCall(const UpraiseModel &model,
                              const UpraiseTensor *inputs, int64_t numInputs,
                              const UpraiseTensor *outputs, int64_t numOutputs,
                              UpraiseOptions options, Workspace &space) {
  constexpr int64_t maxThreads = 1024;
  options.threads = std::min(options.threads, maxThreads);
  if (!model.image)
    return fail(UpraiseFailed, "upraisePrepare must come before upraiseRun");
  int64_t number = upraiseEntryPoint(&model, inputs, numInputs);
  const EntryPoint &entry = model.entries[number];
  if (UpraiseStatus status = takeInputs(entry, inputs, numInputs, space))
    return status;
  if (UpraiseStatus status =
          collect(entry, UpraiseOutput, outputs, numOutputs, space))
    return status;
  if (UpraiseStatus status =
          setUpRun(entry.manifest, entry.manifest.toRun,
                   fitUpdates(entry, space, nullptr), space, options))
    return status;
  fitUpdates(entry, space, space.memory.get());
  space.run.start = entry.run;
  space.run.resume = entry.resume;
  space.run.common.prepared = model.image->preparedFor(number);
  return UpraiseOk;
}

static UpraiseStatus lackCallback(const Manifest &manifest) {
  return fail(UpraiseFailed, "the model needs a callback for '" +
                                 manifest.callbacks[0].name + "'");
}

int upraiseAdvance(UpraiseModel *model, const UpraiseTensor *inputs,
                   int64_t numInputs, const UpraiseTensor *outputs,
                   int64_t numOutputs, UpraiseProgress *progress) {
  if (const EntryPoint &entry = model->entries.front();
      !entry.manifest.callbacks.empty() && !entry.resume)
    return lackCallback(entry.manifest);
  auto *paused =
      static_cast<Workspace *>(std::exchange(progress->paused, nullptr));
  Pool<Workspace>::Loan space =
      paused ? model->workspaces.adopt(paused) : model->workspaces.borrow();
  if (!paused) {
    UpraiseTally tally = progress->tally ? *progress->tally : UpraiseTally{};
    if (UpraiseStatus status = takeCall(
            *model, inputs, numInputs, outputs, numOutputs,
            {progress->threads, tally.seconds, nullptr, nullptr}, *space))
      return status;
    space->run.runs = tally.runs;
    std::copy_n(space->table.data(), tally.numSymbols, tally.symbols);
  }
  if (space->hasEnded)
    return conclude(*space, Run::Finished);
  Run &run = space->run;
  Run::State state = run.advance(/*takesBreaks=*/true);
  // A signal that came during the last steps can still undo the writes.
  space->hasEnded = state == Run::Finished && !space->journal.isEmpty();
  if (state != Run::Paused && !space->hasEnded)
    return conclude(*space, state);
  progress->callback = run.due ? run.due->name.c_str() : nullptr;
  progress->tensors = run.dueTensors.data();
  progress->paused = space.release();
  return -1;
}

void upraiseAbandon(UpraiseModel *model, UpraiseProgress *progress) {
  if (void *paused = std::exchange(progress->paused, nullptr))
    model->workspaces.adopt(static_cast<Workspace *>(paused))->journal.undo();
}

UpraiseStatus upraiseRunWith(UpraiseModel *model, const UpraiseTensor *inputs,
                             int64_t numInputs, const UpraiseTensor *outputs,
                             int64_t numOutputs, const UpraiseOptions *given) {
  UpraiseOptions options = given ? *given : UpraiseOptions{};
  UpraiseModel *chosen = model->choose(inputs, numInputs);
  if (!chosen)
    return UpraiseWrongShape;
  // The caller has room for the steps of model.so only.
  if (std::exchange(model, chosen) != chosen)
    options.seconds = nullptr;
  if (const Manifest &manifest = model->entries.front().manifest;
      !manifest.callbacks.empty() && !options.callback)
    return lackCallback(manifest);
  Pool<Workspace>::Loan space = model->workspaces.borrow();
  if (UpraiseStatus status = takeCall(*model, inputs, numInputs, outputs,
                                      numOutputs, options, *space))
    return status;
  return conclude(*space, space->run.finish());
}

UpraiseStatus upraiseRun(UpraiseModel *model, const UpraiseTensor *inputs,
                         int64_t numInputs, const UpraiseTensor *outputs,
                         int64_t numOutputs) {
  return upraiseRunWith(model, inputs, numInputs, outputs, numOutputs, nullptr);
}
