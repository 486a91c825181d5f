// Splits the calls into those that run once and those that run each time, and
// gives each tensor its place.

#include "Graph/InPlace.h"
#include "Graph/Plan.h"
#include "Graph/Stages.h"
#include "Graph/Steps.h"
#include "IR/Flow.h"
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
  LogicalResult add(Block &block);

private:
  LogicalResult add(Operation &op);
  LogicalResult addLoop(LoopOp loop);
  /// Has the next trip find `next` in the buffer `carried`. The buffers of a
  /// trip start at `first`. Unless it is there already, two buffers take turns.
  void carry(Value next, unsigned carried, unsigned counter, unsigned first);
  LogicalResult addBranch(BranchOp branch);
  /// `tested` is a flag, or the counter of a loop with no test.
  void addJump(Operation *flow, int64_t label, ArrayRef<unsigned> tested = {});
  void addLabel(Operation *flow, int64_t label, ArrayRef<unsigned> held = {}) {
    plan.run.steps.push_back(
        {flow, llvm::to_vector(held), Plan::Step::Label, label});
  }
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
  /// A buffer with the tensor of `use`, which its op may overwrite.
  unsigned take(OpOperand &use);
  /// Whether `id` is plain memory in the arena, and no older than `first`.
  bool isNew(unsigned id, unsigned first) const;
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
  int64_t numInputs = 0, numLabels = 0;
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
      if (!isLastToRead(scatter.getDestMutable()))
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
    program.report.steps.push_back(describeStep(step.op, symbols, program));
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
    auto [copy, isFirst] = copies.try_emplace(id);
    id = copy->second = isFirst ? addCopy(id, plan.prepare) : copy->second;
  }
  // In the order of use, so that one kernel's prefetch runs on into the next.
  if (Plan::Buffer &buffer = buffers[id]; buffer.place == Place::Arena) {
    buffer.place = Place::Prepared;
    buffer.position = int64_t(plan.pieces.size());
    plan.pieces.push_back({buffer.bytes.constantTerm(), recipes.at(original)});
  }
  return id;
}

unsigned Planner::take(OpOperand &use) {
  unsigned id = forRun(use.get());
  bool isOurs = buffers[id].place == Place::Arena && !buffers[id].isCounter;
  return isOurs && isLastToRead(use) ? id : addCopy(id, plan.run);
}

bool Planner::isNew(unsigned id, unsigned first) const {
  id = plan.resolve(id);
  return id >= first && buffers[id].place == Place::Arena &&
         buffers[id].standsFor.empty() && !buffers[id].isCounter;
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
  // A run might never come to an op in a loop or a branch.
  bool isConstant = operands && isRepeatable(callee) &&
                    (!isFlow(op->getParentOp()) || isHarmless(callee));
  Plan::Step step{op, {}};
  for (Value operand : op.getOperands()) {
    unsigned id = isConstant ? bufferOf.at(operand) : forRun(operand);
    // A thread's counter is gone by the time that a callback runs.
    step.buffers.push_back(callee.isExternal() && buffers[id].isCounter
                               ? addCopy(id, plan.run)
                               : id);
  }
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
  if (isFlow(op->getParentOp()))
    operands.reset();
  Plan::Schedule &schedule = operands ? plan.prepare : plan.run;
  auto read = [&](Value x) { return operands ? bufferOf.at(x) : forRun(x); };
  unsigned target = operands ? addCopy(read(op.getDest()), schedule)
                    : updating.contains(op) ? read(op.getDest())
                                            : take(op.getDestMutable());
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
    unsigned id = plan.resolve(forRun(result));
    if (isNew(id, 0))
      buffers[id] = output;
    else if (states.lookup_or(id, -1) != int64_t(index))
      addStep(plan.run, {nullptr, {id, addBuffer(output)}});
  }
}

void Planner::addJump(Operation *flow, int64_t label,
                      ArrayRef<unsigned> tested) {
  Plan::Step jump{flow, llvm::to_vector(tested), Plan::Step::Jump, label};
  if (tested.empty() || buffers[tested[0]].isCounter)
    plan.run.steps.push_back(jump);
  else
    addStep(plan.run, jump);
}

static MutableArrayRef<OpOperand> givenBy(Region &region) {
  return region.front().back().getOpOperands();
}

void Planner::carry(Value next, unsigned carried, unsigned counter,
                    unsigned first) {
  unsigned source = forRun(next);
  if (plan.resolve(source) == plan.resolve(carried))
    return;
  Plan::Buffer room{Place::Arena, 0, buffers[carried].bytes};
  unsigned even = buffers[carried].standsFor[0], odd = addBuffer(room);
  buffers[carried].standsFor = {even, odd, counter};
  room.standsFor = {odd, even, counter};
  if (isNew(source, first))
    buffers[plan.resolve(source)] = room;
  else
    addStep(plan.run, {nullptr, {source, addBuffer(room)}});
}

LogicalResult Planner::addLoop(LoopOp loop) {
  unsigned counter = addBuffer({Place::Arena, 0, sizeof(int64_t), {}, true});
  SmallVector<unsigned> carried;
  for (OpOperand &init : loop.getInitsMutable())
    carried.push_back(
        addBuffer({Place::Arena, 0, bytesOf(init.get()), {take(init)}}));
  // Each region takes the counter first.
  SmallVector<unsigned> taken{counter};
  taken.append(carried);
  auto addRegion = [&](Region &region) {
    for (auto [argument, id] : llvm::zip(region.getArguments(), taken))
      bufferOf[argument] = id;
    return add(region.front());
  };
  int64_t start = numLabels++, end = numLabels++;
  unsigned first = buffers.size(), tested = counter;
  addLabel(loop, start, taken);
  if (!loop.getTest().empty()) {
    if (failed(addRegion(loop.getTest())))
      return failure();
    taken = {counter};
    for (OpOperand &passed : givenBy(loop.getTest()).drop_front())
      taken.push_back(take(passed));
    tested = forRun(givenBy(loop.getTest())[0].get());
  }
  addJump(loop, end, tested);
  if (failed(addRegion(loop.getWork())))
    return failure();
  for (auto [next, id] : llvm::zip(givenBy(loop.getWork()), carried))
    carry(next.get(), id, counter, first);
  addJump(loop, start);
  addLabel(loop, end);
  for (auto [result, id] :
       llvm::zip(loop.getResults(), llvm::drop_begin(taken)))
    bufferOf[result] = id;
  return success();
}

/// The results lie where the first side has them.
LogicalResult Planner::addBranch(BranchOp branch) {
  int64_t otherwise = numLabels++, end = numLabels++;
  addJump(branch, otherwise, forRun(branch.getFlag()));
  unsigned firstOfThen = buffers.size();
  if (failed(add(branch.getThen().front())))
    return failure();
  auto targets = llvm::map_to_vector(givenBy(branch.getThen()),
                                     [&](OpOperand &use) { return take(use); });
  bool overwrites = !llvm::all_of(
      targets, [&](unsigned id) { return isNew(id, firstOfThen); });
  addJump(branch, end);
  addLabel(branch, otherwise);

  unsigned first = buffers.size();
  if (failed(add(branch.getOtherwise().front())))
    return failure();
  SmallVector<Plan::Step> moves;
  for (auto [result, given, target] : llvm::zip(
           branch.getResults(), givenBy(branch.getOtherwise()), targets)) {
    bufferOf[result] = target;
    // Not resolved, since a loop around this may yet let it take turns.
    unsigned source = forRun(given.get());
    if (plan.resolve(source) == plan.resolve(target))
      continue;
    if (isNew(source, first) && isNew(target, firstOfThen))
      buffers[plan.resolve(source)].standsFor = {target};
    else if (overwrites && !isNew(source, firstOfThen))
      // It may be the target of another result.
      moves.push_back({nullptr, {addCopy(source, plan.run), target}});
    else
      moves.push_back({nullptr, {source, target}});
  }
  for (const Plan::Step &move : moves)
    addStep(plan.run, move);
  addLabel(branch, end);
  return success();
}

LogicalResult Planner::add(Block &block) {
  return success(
      llvm::all_of(block, [&](Operation &op) { return succeeded(add(op)); }));
}

LogicalResult Planner::add(Operation &op) {
  if (auto empty = dyn_cast<tensor::EmptyOp>(op); empty && isStorable(empty)) {
    bufferOf[empty] = addBuffer({Place::Arena, 0, bytesOf(empty)});
    return success();
  }
  if (!isa<func::CallOp, up::GroupOp, func::ReturnOp, GiveOp>(op) &&
      !isFlow(&op) && !scattersRows(&op)) {
    if (op.use_empty() || isa<SizeOp, arith::ConstantOp>(op))
      return success();
    return op.emitError("cannot compile '") << op.getName() << "' here";
  }
  for (Value operand : op.getOperands())
    if (!bufferOf.contains(operand))
      return emitError(
          operand.getLoc(),
          "no kernel computes this tensor; run the stage 'outline-rest' first");
  if (auto loop = dyn_cast<LoopOp>(op))
    return addLoop(loop);
  if (auto branch = dyn_cast<BranchOp>(op))
    return addBranch(branch);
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
  } else if (isa<func::ReturnOp>(op)) {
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
  if (failed(planner.add(program.main.front())))
    return failure();
  plan.placeInArenas(program.symbols);
  requireDoubtfulSizes(program);
  plan.writeInto(program.module);
  program.report.calls = program.report.steps.size();
  program.report.preparedBytes = preparedBytesOf(program.module);
  program.report.arenaBytes = program.symbols.typical(plan.run.arenaBytes);

  std::exchange(program.main, {}).erase();
  for (auto function : llvm::to_vector(program.module.getOps<func::FuncOp>()))
    if (function.isExternal())
      function.erase();
  return success();
}
