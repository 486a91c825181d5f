// Splits the calls into those that run once and those that run each time, and
// gives each tensor its place.

#include "Graph/Steps.h"
#include "IR/Layout.h"
#include "upraise/Dialect/Up.h"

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

static Poly bytesOf(Value tensor) {
  return Layout::of(tensor).bytes(sizesOf(tensor),
                                  getElementTypeOrSelf(tensor));
}

static Poly aligned(const Poly &bytes) {
  return bytes.roundedUp(runtime::bufferAlignment);
}

unsigned Planner::addBuffer(Buffer buffer, bool isConstant) {
  buffers.push_back(std::move(buffer));
  if (isConstant)
    constants.insert(buffers.size() - 1);
  return buffers.size() - 1;
}

void Planner::addArguments() {
  int64_t numWeights = 0;
  for (auto [argument, isWeight] :
       llvm::zip(program.main.getArguments(), program.report.isWeight)) {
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
      program.prepare.calls.push_back(
          {Call::Kind::Copy, "", {id, copy->second}});
    }
    id = copy->second;
  }
  // In the order of use, so that one kernel's prefetch runs on into the next.
  if (Buffer &buffer = buffers[id]; buffer.place == Place::Arena) {
    buffer.place = Place::Prepared;
    buffer.position = program.manifest.preparedBytes;
    program.manifest.preparedBytes += aligned(buffer.bytes).constantTerm();
  }
  return id;
}

/// Whether `function` gives the same each time that it gets the same.
static bool isRepeatable(func::FuncOp function) {
  auto findSize = [](SizeOp) { return WalkResult::interrupt(); };
  return !function.isExternal() && !function.walk(findSize).wasInterrupted() &&
         llvm::all_of(function.front(), [](Operation &op) {
           return isa<up::GroupOp>(op) || isMemoryEffectFree(&op);
         });
}

void Planner::addCall(func::CallOp op) {
  auto callee = symbols.lookup<func::FuncOp>(op.getCallee());
  auto isKnown = [&](Value v) { return constants.contains(bufferOf.at(v)); };
  bool isConstant =
      llvm::all_of(op.getOperands(), isKnown) && isRepeatable(callee);
  Call call{Call::Kind::Serial, op.getCallee().str(), {}};
  if (callee.isExternal()) {
    call.kind = Call::Kind::Callback;
    llvm::transform(op.getOperands(), std::back_inserter(call.operands),
                    Shape::of);
    llvm::transform(op.getResults(), std::back_inserter(call.results),
                    Shape::of);
  } else if (isa<up::GroupOp>(callee.front().front())) {
    call.kind = Call::Kind::Shared;
  }
  for (Value operand : op.getOperands())
    call.buffers.push_back(isConstant ? bufferOf.at(operand) : forRun(operand));
  for (Value result : op.getResults())
    call.buffers.push_back(bufferOf[result] = addBuffer(
                               {Place::Arena, 0, bytesOf(result)}, isConstant));
  (isConstant ? program.prepare : program.run).calls.push_back(call);
  if (!isConstant)
    program.report.steps.push_back(describeStep(op, callee, program.symbols));
}

void Planner::addResults(ValueRange results) {
  for (auto [index, result] : llvm::enumerate(results)) {
    Buffer output{Place::Caller, numInputs + int64_t(index), bytesOf(result)};
    unsigned id = forRun(result);
    if (buffers[id].place == Place::Arena) {
      buffers[id] = output;
      continue;
    }
    program.run.calls.push_back(
        {Call::Kind::Copy, "", {id, addBuffer(output, false)}});
    program.report.steps.push_back({"copy"});
  }
}

/// The arena is a row of slots, each as large as its largest tenant, so that
/// one plan holds for all sizes. A buffer takes the free slot that fits it
/// best, and of those the one that is most likely still in the cache.
static void placeInArena(Schedule &schedule, Program &program) {
  std::vector<Buffer> &buffers = program.buffers;
  DenseMap<unsigned, size_t> lastUse;
  for (auto [time, call] : llvm::enumerate(schedule.calls))
    for (unsigned id : call.buffers)
      lastUse[id] = time;

  Sizes slots;
  SmallVector<unsigned> vacant;
  DenseMap<unsigned, unsigned> slotOf;
  auto take = [&](const Poly &bytes) {
    auto misfit = [&](unsigned slot) {
      int64_t spare = program.symbols.typical(slots[slot] - bytes);
      return std::pair(spare < 0, std::abs(spare));
    };
    auto *best = llvm::min_element(
        vacant, [&](unsigned a, unsigned b) { return misfit(a) < misfit(b); });
    if (best == vacant.end())
      return slots.push_back(bytes), unsigned(slots.size() - 1);
    unsigned slot = *best;
    vacant.erase(best);
    slots[slot] = envelope(slots[slot], bytes);
    return slot;
  };
  for (auto [time, call] : llvm::enumerate(schedule.calls)) {
    for (unsigned id : call.buffers)
      if (buffers[id].place == Place::Arena && !slotOf.contains(id))
        slotOf[id] = take(aligned(buffers[id].bytes));
    for (unsigned id : call.buffers)
      if (slotOf.contains(id) && lastUse[id] == time &&
          !llvm::is_contained(vacant, slotOf[id]))
        vacant.insert(vacant.begin(), slotOf[id]);
  }

  Sizes offsets;
  for (const Poly &bytes : slots)
    offsets.push_back(
        std::exchange(schedule.arenaBytes, schedule.arenaBytes + bytes));
  for (auto [id, slot] : slotOf)
    buffers[id].position = offsets[slot];
}

static void findDoubtfulSizes(Program &program) {
  program.module.walk([&](Operation *op) {
    for (Value result : llvm::make_filter_range(op->getResults(), hasSizes))
      for (const Poly &size : sizesOf(result))
        if (!program.symbols.isNonNegative(size) &&
            !llvm::is_contained(program.doubtfulSizes, size))
          program.doubtfulSizes.push_back(size);
  });
}

LogicalResult compiler::planMemory(Program &program) {
  Planner planner(program);
  planner.addArguments();
  for (Operation &op : program.main.front()) {
    if (auto call = dyn_cast<func::CallOp>(op))
      planner.addCall(call);
    else if (auto view = dyn_cast<up::GroupOp>(op))
      planner.addView(view);
    else if (isa<func::ReturnOp>(op))
      planner.addResults(op.getOperands());
    else if (!op.use_empty() && !isa<SizeOp, arith::ConstantOp>(op))
      return op.emitError("cannot compile '") << op.getName() << "' here";
  }
  findDoubtfulSizes(program);
  std::exchange(program.main, {}).erase();
  for (auto function : llvm::to_vector(program.module.getOps<func::FuncOp>()))
    if (function.isExternal())
      function.erase();

  placeInArena(program.prepare, program);
  placeInArena(program.run, program);
  program.report.calls = program.run.calls.size();
  program.report.arenaBytes = program.symbols.typical(program.run.arenaBytes);
  return success();
}
