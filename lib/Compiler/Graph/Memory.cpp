// Splits the calls into those that run once and those that run each time, and
// gives each tensor its place.

#include "Graph/Plan.h"
#include "Graph/Stages.h"
#include "Graph/Steps.h"
#include "IR/Weights.h"
#include "Kernels/Descriptor.h"
#include "Runtime/Manifest.h"
#include "upraise/Dialect/Up.h"

#include <set>

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {

class Planner {
public:
  Planner(Program &program, Plan &plan)
      : program(program), plan(plan), buffers(plan.buffers),
        symbols(program.module) {}

  void addArguments();
  LogicalResult add(Operation &op);

private:
  void addCall(func::CallOp call);
  void addResults(ValueRange results);
  unsigned addBuffer(Plan::Buffer buffer, bool isConstant);
  /// The buffer from which a run can read `value`.
  unsigned forRun(Value value);

  Program &program;
  Plan &plan;
  std::vector<Plan::Buffer> &buffers;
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

unsigned Planner::addBuffer(Plan::Buffer buffer, bool isConstant) {
  buffers.push_back(std::move(buffer));
  if (isConstant)
    constants.insert(buffers.size() - 1);
  return buffers.size() - 1;
}

void Planner::addArguments() {
  int64_t numWeights = 0;
  for (BlockArgument argument : program.main.getArguments()) {
    int64_t position = isWeight(argument) ? numWeights++ : numInputs++;
    bufferOf[argument] = addBuffer({Place::Caller, position, bytesOf(argument)},
                                   isWeight(argument));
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
      plan.prepare.steps.push_back({nullptr, {id, copy->second}});
    }
    id = copy->second;
  }
  // In the order of use, so that one kernel's prefetch runs on into the next.
  if (Plan::Buffer &buffer = buffers[id]; buffer.place == Place::Arena) {
    buffer.place = Place::Prepared;
    buffer.position = plan.preparedBytes;
    plan.preparedBytes += aligned(buffer.bytes).constantTerm();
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
  Plan::Step step{op, {}};
  for (Value operand : op.getOperands())
    step.buffers.push_back(isConstant ? bufferOf.at(operand) : forRun(operand));
  for (Value result : op.getResults())
    step.buffers.push_back(bufferOf[result] = addBuffer(
                               {Place::Arena, 0, bytesOf(result)}, isConstant));
  (isConstant ? plan.prepare : plan.run).steps.push_back(step);
  if (!isConstant)
    program.report.steps.push_back(describeStep(op, callee, program.symbols));
}

void Planner::addResults(ValueRange results) {
  for (auto [index, result] : llvm::enumerate(results)) {
    Plan::Buffer output{Place::Caller, numInputs + int64_t(index),
                        bytesOf(result)};
    unsigned id = forRun(result);
    if (buffers[id].place == Place::Arena) {
      buffers[id] = output;
      continue;
    }
    plan.run.steps.push_back({nullptr, {id, addBuffer(output, false)}});
    program.report.steps.push_back({"copy"});
  }
}

LogicalResult Planner::add(Operation &op) {
  if (!isa<func::CallOp, up::GroupOp, func::ReturnOp>(op)) {
    if (op.use_empty() || isa<SizeOp, arith::ConstantOp>(op))
      return success();
    return op.emitError("cannot compile '") << op.getName() << "' here";
  }
  for (Value operand : op.getOperands())
    if (!bufferOf.contains(operand))
      return emitError(
          operand.getLoc(),
          "no kernel computes this tensor; run the stage 'outline-rest' first");
  if (auto call = dyn_cast<func::CallOp>(op)) {
    addCall(call);
  } else if (auto view = dyn_cast<up::GroupOp>(op)) {
    if (!isView(view))
      return op.emitError(
          "this group is no view; run the stage 'outline' first");
    unsigned id = bufferOf.at(view.getInputs()[0]);
    bufferOf[view] = id;
  } else {
    addResults(op.getOperands());
  }
  return success();
}

/// The arena is a row of slots, each as large as its largest tenant, so that
/// one plan holds for all sizes. A buffer takes the free slot that fits it
/// best, and of those the one that is most likely still in the cache.
static void placeInArena(Plan::Schedule &schedule,
                         std::vector<Plan::Buffer> &buffers,
                         const Symbols &symbols) {
  DenseMap<unsigned, size_t> lastUse;
  for (auto [time, step] : llvm::enumerate(schedule.steps))
    for (unsigned id : step.buffers)
      lastUse[id] = time;

  Sizes slots;
  SmallVector<unsigned> vacant;
  DenseMap<unsigned, unsigned> slotOf;
  auto take = [&](const Poly &bytes) {
    auto misfit = [&](unsigned slot) {
      int64_t spare = symbols.typical(slots[slot] - bytes);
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
  for (auto [time, step] : llvm::enumerate(schedule.steps)) {
    for (unsigned id : step.buffers)
      if (buffers[id].place == Place::Arena && !slotOf.contains(id))
        slotOf[id] = take(aligned(buffers[id].bytes));
    for (unsigned id : step.buffers)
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

/// Has the runtime test the sizes that may turn out negative.
static void requireDoubtfulSizes(Program &program) {
  OpBuilder builder = atEndOfProgram(program.module);
  std::set<Poly> seen;
  for (auto function : program.module.getOps<func::FuncOp>())
    function.walk([&](Operation *op) {
      for (Value result : llvm::make_filter_range(op->getResults(), hasSizes))
        for (const Poly &size : sizesOf(result))
          if (!program.symbols.isNonNegative(size) && seen.insert(size).second)
            RequireNonNegativeOp::create(builder, op->getLoc(), size);
    });
}

static bool hasPorts(func::FuncOp main) {
  ProgramOp program = programIn(main->getParentOfType<ModuleOp>());
  return program &&
         llvm::hasNItems(program.getOps<PortOp>(),
                         main.getNumArguments() + main.getNumResults());
}

LogicalResult compiler::planMemory(Program &program) {
  if (!hasPorts(program.main))
    return program.main.emitError("each argument and result of @main needs a "
                                  "cpu.port; run the stage 'signature' first");
  Plan plan;
  Planner planner(program, plan);
  planner.addArguments();
  for (Operation &op : program.main.front())
    if (failed(planner.add(op)))
      return failure();
  placeInArena(plan.prepare, plan.buffers, program.symbols);
  placeInArena(plan.run, plan.buffers, program.symbols);
  requireDoubtfulSizes(program);
  plan.writeInto(program.module);
  program.report.calls = plan.run.steps.size();
  program.report.preparedBytes = plan.preparedBytes;
  program.report.arenaBytes = program.symbols.typical(plan.run.arenaBytes);

  std::exchange(program.main, {}).erase();
  for (auto function : llvm::to_vector(program.module.getOps<func::FuncOp>()))
    if (function.isExternal())
      function.erase();
  return success();
}
