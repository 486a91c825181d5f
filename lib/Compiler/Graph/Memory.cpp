// Splits the calls into those that run once and those that run each time, and
// gives each tensor its place.

#include "Graph/Contraction.h"
#include "Stages.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;
using Place = Buffer::Place;

namespace {

class Planner {
public:
  explicit Planner(Program &program)
      : program(program), buffers(program.buffers), symbols(program.module) {}

  void addArguments();
  void addCall(func::CallOp call);
  void addView(up::GroupOp view) {
    unsigned id = bufferOf.at(view.getInputs()[0]);
    bufferOf[view] = id;
  }
  void addResults(ValueRange results);

private:
  unsigned addBuffer(Buffer buffer, bool isConstant);
  /// The buffer from which a run can read `value`.
  unsigned forRun(Value value);

  Program &program;
  std::vector<Buffer> &buffers;
  SymbolTable symbols;
  DenseMap<Value, unsigned> bufferOf;
  /// The buffers that depend on weights alone.
  llvm::DenseSet<unsigned> constants;
  /// For a weight, its copy in prepared memory.
  DenseMap<unsigned, unsigned> copies;
  int64_t numInputs = 0;
};

} // namespace

static int64_t bytesOf(Value tensor) {
  return Layout::of(tensor).numElements(shapeOf(tensor)) *
         elementBytes(getElementTypeOrSelf(tensor));
}

static int64_t aligned(int64_t bytes) {
  return int64_t(llvm::alignTo(bytes, runtime::bufferAlignment));
}

unsigned Planner::addBuffer(Buffer buffer, bool isConstant) {
  buffers.push_back(buffer);
  if (isConstant)
    constants.insert(buffers.size() - 1);
  return buffers.size() - 1;
}

void Planner::addArguments() {
  int64_t numWeights = 0;
  for (auto [argument, tensor] :
       llvm::zip(program.main.getArguments(), program.manifest.tensors)) {
    bool isWeight = tensor.role == UpraiseWeight;
    int64_t position = isWeight ? numWeights++ : numInputs++;
    bufferOf[argument] =
        addBuffer({Place::Caller, position, bytesOf(argument)}, isWeight);
  }
}

unsigned Planner::forRun(Value value) {
  unsigned id = bufferOf.at(value);
  if (!constants.contains(id))
    return id;
  if (buffers[id].place == Place::Caller) {
    auto [copy, isNew] = copies.try_emplace(id);
    if (isNew) {
      copy->second = addBuffer({Place::Arena, 0, buffers[id].bytes}, true);
      program.prepareCalls.push_back({"", {id, copy->second}});
    }
    id = copy->second;
  }
  // In the order of use, so that one kernel's prefetch runs on into the next.
  if (Buffer &buffer = buffers[id]; buffer.place == Place::Arena) {
    buffer.place = Place::Prepared;
    buffer.position = program.manifest.preparedBytes;
    program.manifest.preparedBytes += aligned(buffer.bytes);
  }
  return id;
}

void Planner::addCall(func::CallOp op) {
  auto callee = symbols.lookup<func::FuncOp>(op.getCallee());
  bool isConstant = llvm::all_of(op.getOperands(),
                                 [&](Value v) {
                                   return constants.contains(bufferOf.at(v));
                                 }) &&
                    llvm::all_of(callee.front(), [](Operation &each) {
                      return isMemoryEffectFree(&each);
                    });
  Call call{op.getCallee().str(), {}};
  for (Value operand : op.getOperands())
    call.buffers.push_back(isConstant ? bufferOf.at(operand) : forRun(operand));
  for (Value result : op.getResults())
    call.buffers.push_back(bufferOf[result] = addBuffer(
                               {Place::Arena, 0, bytesOf(result)}, isConstant));
  (isConstant ? program.prepareCalls : program.runCalls).push_back(call);
}

void Planner::addResults(ValueRange results) {
  for (auto [index, result] : llvm::enumerate(results)) {
    Buffer output{Place::Caller, numInputs + int64_t(index), bytesOf(result)};
    unsigned id = forRun(result);
    if (buffers[id].place == Place::Arena)
      buffers[id] = output;
    else
      program.runCalls.push_back({"", {id, addBuffer(output, false)}});
  }
}

/// Puts each arena buffer of `calls` in the first gap that is free from its
/// first call to its last. Returns the size of the arena.
static int64_t placeInArena(ArrayRef<Call> calls,
                            std::vector<Buffer> &buffers) {
  DenseMap<unsigned, size_t> lastUse;
  for (auto [time, call] : llvm::enumerate(calls))
    for (unsigned id : call.buffers)
      lastUse[id] = time;

  std::map<int64_t, int64_t> taken;
  llvm::DenseSet<unsigned> placed;
  int64_t size = 0;
  for (auto [time, call] : llvm::enumerate(calls)) {
    for (unsigned id : call.buffers) {
      Buffer &buffer = buffers[id];
      if (buffer.place != Place::Arena || !placed.insert(id).second)
        continue;
      int64_t bytes = aligned(std::max<int64_t>(buffer.bytes, 1));
      for (auto [begin, end] : taken) {
        if (buffer.position + bytes <= begin)
          break;
        buffer.position = end;
      }
      taken[buffer.position] = buffer.position + bytes;
      size = std::max(size, buffer.position + bytes);
    }
    for (unsigned id : call.buffers)
      if (buffers[id].place == Place::Arena && lastUse[id] == time)
        taken.erase(buffers[id].position);
  }
  return size;
}

LogicalResult compiler::planMemory(Program &program) {
  Planner planner(program);
  planner.addArguments();
  for (Operation &op : program.main.front()) {
    if (auto call = dyn_cast<func::CallOp>(op))
      planner.addCall(call);
    else if (auto view = dyn_cast<up::GroupOp>(op))
      planner.addView(view);
    else
      planner.addResults(cast<func::ReturnOp>(op).getOperands());
  }
  std::exchange(program.main, {}).erase();

  runtime::Manifest &manifest = program.manifest;
  manifest.prepareArenaBytes =
      placeInArena(program.prepareCalls, program.buffers);
  manifest.runArenaBytes = placeInArena(program.runCalls, program.buffers);
  program.report.calls = program.runCalls.size();
  program.report.arenaBytes = manifest.runArenaBytes;
  return success();
}
