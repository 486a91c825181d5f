// Leaves @main as a list of calls on tensors. LLVM then never sees a whole
// model's loops in one function, and compiles each repeated layer once.

#include "Graph/Control.h"
#include "Graph/GatedLoops.h"
#include "Graph/InPlace.h"
#include "Graph/Stages.h"
#include "Kernels/Descriptor.h"
#include "upraise/Dialect/Up.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {

class Outliner {
public:
  explicit Outliner(Program &program);

  /// Moves `ops`, which are in order, into a function, and calls that instead.
  func::FuncOp outline(ArrayRef<Operation *> ops);
  /// The runs of ops that must share a function, because a value that no buffer
  /// can hold passes between them.
  SmallVector<SmallVector<Operation *>> findRuns();
  void eraseCopiedOps();

private:
  bool canCopy(Operation *op) const;
  void boxScalars(Operation *op);

  Program &program;
  SymbolTable symbols;
  /// Ops that each function gets its own copy of: scalars, and tensors with no
  /// data.
  llvm::SetVector<Operation *> copied;
  DenseMap<Operation *, size_t> positions;
};

} // namespace

static bool holdsNoData(Operation &op) {
  SplatElementsAttr splat;
  return isa<tensor::EmptyOp>(op) || matchPattern(&op, m_Constant(&splat));
}

/// Puts a call of `function`, which has a body, in the place of `results`.
static func::CallOp callInstead(OpBuilder &builder, func::FuncOp function,
                                ValueRange inputs, ValueRange results) {
  auto call =
      func::CallOp::create(builder, function.getLoc(), function, inputs);
  for (auto [argument, input] : llvm::zip(function.getArguments(), inputs))
    setSizes(argument, sizesOf(input));
  for (auto [i, old] : llvm::enumerate(results)) {
    Sizes sizes = sizesOf(old);
    setSizesOfResult(function, i, sizes);
    setSizes(call.getResult(i), sizes);
    Value(old).replaceAllUsesWith(call.getResult(i));
  }
  return call;
}

bool Outliner::canCopy(Operation *op) const {
  bool isScalar =
      llvm::none_of(op->getResultTypes(), llvm::IsaPred<ShapedType>);
  return op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         (isScalar || holdsNoData(*op)) &&
         llvm::none_of(
             op->getUsers(),
             llvm::IsaPred<func::ReturnOp, func::CallOp, up::GroupOp,
                           tensor::ScatterOp, LoopOp, BranchOp, GiveOp>) &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return isStorable(operand) ||
                  copied.contains(operand.getDefiningOp());
         });
}

/// Lets the scalars of `op` reach other functions, in tensors.
void Outliner::boxScalars(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op->getNextNode());
  for (Value scalar : llvm::make_filter_range(op->getResults(), isBoxable)) {
    auto boxed = tensor::FromElementsOp::create(
        builder, RankedTensorType::get({}, scalar.getType()), scalar);
    auto read = tensor::ExtractOp::create(builder, boxed, ValueRange());
    scalar.replaceAllUsesExcept(read, boxed);
    copied.insert(read);
  }
}

static bool isTerminator(Operation *op) {
  return isa<func::ReturnOp, GiveOp>(op);
}

Outliner::Outliner(Program &program)
    : program(program), symbols(program.module) {
  SmallVector<Operation *> graph = graphOf(program.main);
  // No function can hold both what is before a loop and what is in or after it.
  bool hasFlow = llvm::any_of(graph, isFlow);
  for (Operation *op : graph) {
    if (isTerminator(op))
      continue;
    if (canCopy(op))
      copied.insert(op);
    else if (hasFlow)
      boxScalars(op);
  }
  for (Operation *op : graphOf(program.main))
    positions.try_emplace(op, positions.size());
}

SmallVector<SmallVector<Operation *>> Outliner::findRuns() {
  SmallVector<SmallVector<Operation *>> runs;
  size_t end = 0;
  for (Operation *op : graphOf(program.main)) {
    if (copied.contains(op) || isTerminator(op))
      continue;
    if (positions.at(op) >= end)
      runs.emplace_back();
    runs.back().push_back(op);
    for (OpOperand &use : op->getUses())
      if (!isStorable(use.get()))
        end = std::max(end, positions.at(op->getBlock()->findAncestorOpInBlock(
                                *use.getOwner())) +
                                1);
  }
  return runs;
}

func::FuncOp Outliner::outline(ArrayRef<Operation *> ops) {
  Block &body = *ops.front()->getBlock();
  llvm::SetVector<Operation *> inside(llvm::from_range, ops);
  llvm::SetVector<Value> inputs;
  for (unsigned i = 0; i < inside.size(); ++i) {
    llvm::SetVector<Value> used(llvm::from_range, inside[i]->getOperands());
    getUsedValuesDefinedAbove(inside[i]->getRegions(), used);
    for (Value value : used) {
      if (copied.contains(value.getDefiningOp()))
        inside.insert(value.getDefiningOp());
      else if (!inside.contains(value.getDefiningOp()))
        inputs.insert(value);
    }
  }
  llvm::SmallPtrSet<Operation *, 8> members(llvm::from_range, ops);
  SmallVector<Value> results;
  for (Operation *op : ops)
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUsers(), [&](Operation *user) {
            return isStorable(result) &&
                   !members.contains(body.findAncestorOpInBlock(*user));
          }))
        results.push_back(result);

  OpBuilder builder(program.module.getContext());
  Location loc = builder.getFusedLoc(
      llvm::map_to_vector(ops, [](Operation *op) { return op->getLoc(); }));
  auto function = func::FuncOp::create(
      loc, "general",
      builder.getFunctionType(ValueRange(inputs.getArrayRef()).getTypes(),
                              ValueRange(results).getTypes()));
  function.setPrivate();
  symbols.insert(function);
  builder.setInsertionPointToEnd(function.addEntryBlock());
  IRMapping copies;
  copies.map(inputs, function.getArguments());
  auto ordered = inside.takeVector();
  llvm::sort(ordered, [&](Operation *a, Operation *b) {
    return positions.at(a) < positions.at(b);
  });
  for (Operation *op : ordered)
    builder.clone(*op, copies);
  func::ReturnOp::create(
      builder, loc,
      llvm::map_to_vector(results, [&](Value v) { return copies.lookup(v); }));

  builder.setInsertionPointAfter(ops.back());
  callInstead(builder, function, inputs.getArrayRef(), results);
  for (Operation *op : llvm::reverse(ops))
    op->erase();
  return function;
}

void Outliner::eraseCopiedOps() {
  for (Operation *op : llvm::reverse(copied))
    if (op->use_empty())
      op->erase();
}

/// What a loop starts from only needs memory, and no function to fill it.
static void separateEmptyInits(LoopOp loop) {
  for (OpOperand &init : loop.getInitsMutable())
    if (auto empty = init.get().getDefiningOp<tensor::EmptyOp>())
      init.set(OpBuilder(loop).clone(*empty)->getResult(0));
}

static bool needsNoFunction(Operation *op) {
  return isa<up::GroupOp, func::CallOp>(op) || isFlow(op) || scattersRows(op) ||
         (isa<tensor::EmptyOp>(op) && op->hasOneUse() &&
          isa<LoopOp>(*op->user_begin()));
}

LogicalResult compiler::outlineRest(Program &program) {
  llvm::for_each(graphOps<LoopOp>(program.main), separateEmptyInits);
  Outliner outliner(program);
  for (ArrayRef<Operation *> run : outliner.findRuns()) {
    if (run.size() == 1 && needsNoFunction(run[0]))
      continue;
    for (Operation *op : run)
      if (isa<func::CallOp>(op) || isFlow(op))
        return op->emitError(isFlow(op) ? "this control flow" : "a callback")
               << " cannot run while a buffer, or a value of unknown size, is "
                  "in use";
    // Groups that are caught in a run turn back into their ops.
    func::FuncOp function = outliner.outline(run);
    function.walk(expandScatter);
    if (failed(expand(function)))
      return failure();
    function.walk(expandGate);
  }
  outliner.eraseCopiedOps();
  return success();
}

/// Moves `group` into a function whose signature carries the layouts.
static void outlineGroup(up::GroupOp group, SymbolTable &symbols) {
  OpBuilder builder(group);
  SmallVector<Location> places;
  for (Operation &op : group.getBody()->without_terminator())
    if (op.getNumOperands() > 0 && !isa<tensor::EmptyOp>(op))
      places.push_back(op.getLoc());
  auto function = func::FuncOp::create(
      builder.getFusedLoc(places), *group.getKernel(),
      builder.getFunctionType(group.getInputs().getTypes(), group.getType()));
  function.setPrivate();
  symbols.insert(function);
  for (auto [i, input] : llvm::enumerate(group.getInputs()))
    if (Attribute layout = Layout::of(input).toAttribute(builder.getContext()))
      function.setArgAttr(i, layoutAttrName, layout);

  Block *body = function.addEntryBlock();
  func::CallOp call =
      callInstead(builder, function, group.getInputs(), group.getResult());
  if (Attribute layout = group->getDiscardableAttr(layoutAttrName))
    call->setDiscardableAttr(layoutAttrName, layout);
  group->moveBefore(body, body->end());
  group->setOperands(body->getArguments());
  builder.setInsertionPointToEnd(body);
  func::ReturnOp::create(builder, group.getLoc(), group.getResult());
}

LogicalResult compiler::outlineKernels(Program &program) {
  SymbolTable symbols(program.module);
  for (auto group : graphOps<up::GroupOp>(program.main))
    if (!isView(group))
      outlineGroup(group, symbols);

  llvm::StringMap<func::FuncOp> distinct;
  for (auto call : graphOps<func::CallOp>(program.main)) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (callee.isExternal())
      continue;
    auto [first, isNew] = distinct.try_emplace(textOf(callee), callee);
    if (isNew)
      continue;
    call.setCallee(first->second.getName());
    symbols.erase(callee);
  }
  program.report.kernels = distinct.size();
  return success();
}
