// Splits the calls into those that run once and those that run each time, and
// gives each tensor its place.

#include "Graph/InPlace.h"
#include "Graph/Plan.h"
#include "Graph/Stages.h"
#include "Graph/Steps.h"
#include "IR/Weights.h"
#include "Kernels/Descriptor.h"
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
  /// Notes the updates, and which arguments the run may overwrite for them.
  void addUpdates();
  void addCall(func::CallOp call);
  void addScatter(tensor::ScatterOp scatter);
  void addResults(ValueRange results);
  unsigned addBuffer(Plan::Buffer buffer) {
    return buffers.push_back(std::move(buffer)), buffers.size() - 1;
  }
  /// Returns the new buffer, which is in the arena.
  unsigned addCopy(unsigned id, Plan::Schedule &schedule);
  void addStep(Plan::Schedule &schedule, Plan::Step step);
  /// The buffer from which a run can read `value`.
  unsigned forRun(Value value);
  /// Nothing unless all depend on weights alone.
  std::optional<SmallVector<Recipe>> recipesOf(ValueRange values) const;

  Program &program;
  Plan &plan;
  std::vector<Plan::Buffer> &buffers;
  SymbolTable symbols;
  DenseMap<Value, unsigned> bufferOf;
  /// Of the buffers that depend on weights alone.
  DenseMap<unsigned, Recipe> recipes;
  /// Those of them that are all that one step writes. Only such a step can be
  /// left out where its piece is there already.
  llvm::DenseSet<unsigned> loneResults;
  /// For the others, their copies.
  DenseMap<unsigned, unsigned> copies;
  /// The inputs that are updated in place, each with its output.
  DenseMap<unsigned, int64_t> states;
  /// The scatters that do so.
  llvm::DenseSet<Operation *> updating;
  DenseMap<Operation *, std::string> texts;
  int64_t numInputs = 0;
};

} // namespace

static Poly bytesOf(Value tensor) {
  return Layout::of(tensor).bytes(sizesOf(tensor),
                                  getElementTypeOrSelf(tensor));
}

void Planner::addArguments() {
  int64_t numWeights = 0;
  for (BlockArgument argument : program.main.getArguments()) {
    int64_t position = isWeight(argument) ? numWeights++ : numInputs++;
    unsigned id = addBuffer({Place::Caller, position, bytesOf(argument)});
    bufferOf[argument] = id;
    if (isWeight(argument))
      recipes[id] = {"weight", {position}};
  }
  addUpdates();
}

void Planner::addUpdates() {
  for (OpOperand &result : program.main.front().back().getOpOperands()) {
    int64_t output = result.getOperandNumber();
    auto number =
        program.main.getResultAttrOfType<IntegerAttr>(output, updatesAttrName);
    if (!number)
      continue;
    Value argument = program.main.getArgument(number.getInt()),
          older = behindViews(result.get());
    SmallVector<Operation *> writes;
    while (auto scatter = older.getDefiningOp<tensor::ScatterOp>()) {
      if (!isLastToRead(scatter))
        break;
      writes.push_back(scatter);
      older = behindViews(scatter.getDest());
    }
    unsigned id = bufferOf.at(argument);
    plan.updates.push_back(
        {output, buffers[id].position.constantTerm(), older == argument});
    if (older != argument)
      continue;
    states[id] = output;
    updating.insert_range(writes);
  }
}

void Planner::addStep(Plan::Schedule &schedule, Plan::Step step) {
  if (&schedule == &plan.run)
    program.report.steps.push_back(
        describeStep(step.op, symbols, program.symbols));
  schedule.steps.push_back(std::move(step));
}

unsigned Planner::addCopy(unsigned id, Plan::Schedule &schedule) {
  unsigned copy = addBuffer({Place::Arena, 0, buffers[id].bytes});
  addStep(schedule, {nullptr, {id, copy}});
  return copy;
}

unsigned Planner::forRun(Value value) {
  unsigned original = bufferOf.at(value), id = original;
  if (!recipes.contains(id))
    return id;
  if (!loneResults.contains(id)) {
    auto [copy, isNew] = copies.try_emplace(id);
    id = copy->second = isNew ? addCopy(id, plan.prepare) : copy->second;
  }
  // In the order of use, so that one kernel's prefetch runs on into the next.
  if (Plan::Buffer &buffer = buffers[id]; buffer.place == Place::Arena) {
    buffer.place = Place::Prepared;
    buffer.position = int64_t(plan.pieces.size());
    plan.pieces.push_back({buffer.bytes.constantTerm(), recipes.at(original)});
  }
  return id;
}

std::optional<SmallVector<Recipe>> Planner::recipesOf(ValueRange values) const {
  SmallVector<Recipe> all;
  for (Value value : values) {
    auto found = recipes.find(bufferOf.at(value));
    if (found == recipes.end())
      return std::nullopt;
    all.push_back(found->second);
  }
  return all;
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
  std::optional<SmallVector<Recipe>> operands = recipesOf(op.getOperands());
  bool isConstant = operands && isRepeatable(callee);
  Plan::Step step{op, {}};
  for (Value operand : op.getOperands())
    step.buffers.push_back(isConstant ? bufferOf.at(operand) : forRun(operand));
  for (OpResult result : op.getResults()) {
    unsigned id = bufferOf[result] =
        addBuffer({Place::Arena, 0, bytesOf(result)});
    step.buffers.push_back(id);
    if (!isConstant)
      continue;
    std::string &text = texts[callee];
    if (text.empty())
      text = textOf(callee);
    recipes[id] = Recipe::of(text + Twine(result.getResultNumber()), *operands);
    if (op.getNumResults() == 1)
      loneResults.insert(id);
  }
  addStep(isConstant ? plan.prepare : plan.run, step);
}

void Planner::addScatter(tensor::ScatterOp op) {
  std::optional<SmallVector<Recipe>> operands = recipesOf(op.getOperands());
  Plan::Schedule &schedule = operands ? plan.prepare : plan.run;
  auto read = [&](Value x) { return operands ? bufferOf.at(x) : forRun(x); };
  unsigned target = read(op.getDest());
  bool isOurs = !operands && buffers[target].place == Place::Arena;
  if (!updating.contains(op) && !(isOurs && isLastToRead(op)))
    target = addCopy(target, schedule);
  bufferOf[op] = target;
  addStep(schedule,
          {op, {read(op.getSource()), read(op.getIndices()), target}});
  if (operands)
    recipes[target] = Recipe::of(
        "scatter " + Twine(*bytesOf(op.getSource()).constant()), *operands);
}

void Planner::addResults(ValueRange results) {
  for (auto [index, result] : llvm::enumerate(results)) {
    Plan::Buffer output{Place::Caller, numInputs + int64_t(index),
                        bytesOf(result)};
    unsigned id = forRun(result);
    if (buffers[id].place == Place::Arena)
      buffers[id] = output;
    else if (states.lookup_or(id, -1) != int64_t(index))
      addStep(plan.run, {nullptr, {id, addBuffer(output)}});
  }
}

LogicalResult Planner::add(Operation &op) {
  if (!isa<func::CallOp, up::GroupOp, func::ReturnOp>(op) &&
      !scattersRows(&op)) {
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
  } else if (auto scatter = dyn_cast<tensor::ScatterOp>(op)) {
    addScatter(scatter);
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

static LogicalResult checkUpdates(func::FuncOp main) {
  llvm::DenseSet<Value> updated;
  for (auto [i, result] : llvm::enumerate(main.front().back().getOperands())) {
    Attribute given = main.getResultAttr(i, updatesAttrName);
    if (!given)
      continue;
    auto number = dyn_cast<IntegerAttr>(given);
    Value argument = number && number.getType().isSignlessInteger() &&
                             number.getValue().ult(main.getNumArguments())
                         ? main.getArgument(number.getInt())
                         : Value();
    if (!argument || isWeight(argument) || !updated.insert(argument).second ||
        failed(verifyCompatibleShape(argument.getType(), result.getType())) ||
        getElementTypeOrSelf(argument) != getElementTypeOrSelf(result))
      return main.emitError("'")
             << updatesAttrName << "' on result " << i
             << " must be the number of an input of the same type and sizes, "
                "which no other result updates";
    OpBuilder builder = atEndOfProgram(main->getParentOfType<ModuleOp>());
    for (auto [old, size] : llvm::zip(sizesOf(argument), sizesOf(result)))
      if (old != size)
        RequireEqualOp::create(builder, main.getLoc(), old, size,
                               "an update must have the sizes of its input");
  }
  return success();
}

LogicalResult compiler::planMemory(Program &program) {
  if (failed(checkUpdates(program.main)))
    return failure();
  if (!hasPorts(program.main))
    return program.main.emitError("each argument and result of @main needs a "
                                  "cpu.port; run the stage 'signature' first");
  Plan plan;
  Planner planner(program, plan);
  planner.addArguments();
  for (Operation &op : program.main.front())
    if (failed(planner.add(op)))
      return failure();
  plan.placeInArenas(program.symbols);
  requireDoubtfulSizes(program);
  plan.writeInto(program.module);
  program.report.calls = plan.run.steps.size();
  program.report.preparedBytes = preparedBytesOf(program.module);
  program.report.arenaBytes = program.symbols.typical(plan.run.arenaBytes);

  std::exchange(program.main, {}).erase();
  for (auto function : llvm::to_vector(program.module.getOps<func::FuncOp>()))
    if (function.isExternal())
      function.erase();
  return success();
}
