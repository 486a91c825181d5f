// Leaves @main as a list of calls on tensors. LLVM then never sees a whole
// model's loops in one function, and compiles each repeated layer once.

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
  Program &program;
  SymbolTable symbols;
  /// Ops that each function gets its own copy of: scalars, and tensors with no
  /// data.
  llvm::SetVector<Operation *> copied;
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

Outliner::Outliner(Program &program)
    : program(program), symbols(program.module) {
  for (Operation &op : program.main.front().without_terminator()) {
    bool isScalar =
        llvm::none_of(op.getResultTypes(), llvm::IsaPred<ShapedType>);
    if (op.getNumRegions() == 0 && isMemoryEffectFree(&op) &&
        (isScalar || holdsNoData(op)) &&
        llvm::none_of(op.getUsers(),
                      llvm::IsaPred<func::ReturnOp, func::CallOp, up::GroupOp,
                                    tensor::ScatterOp>) &&
        llvm::all_of(op.getOperands(), [&](Value operand) {
          return isStorable(operand) ||
                 copied.contains(operand.getDefiningOp());
        }))
      copied.insert(&op);
  }
}

SmallVector<SmallVector<Operation *>> Outliner::findRuns() {
  Block &body = program.main.front();
  SmallVector<SmallVector<Operation *>> runs;
  Operation *end = nullptr;
  for (Operation &op : body.without_terminator()) {
    if (copied.contains(&op))
      continue;
    if (!end || end->isBeforeInBlock(&op)) {
      runs.emplace_back();
      end = &op;
    }
    runs.back().push_back(&op);
    for (OpOperand &use : op.getUses()) {
      Operation *user = body.findAncestorOpInBlock(*use.getOwner());
      if (!isStorable(use.get()) && end->isBeforeInBlock(user))
        end = user;
    }
  }
  return runs;
}

func::FuncOp Outliner::outline(ArrayRef<Operation *> ops) {
  Block &body = program.main.front();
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
  llvm::sort(ordered,
             [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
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
    op->erase();
}

LogicalResult compiler::outlineRest(Program &program) {
  Outliner outliner(program);
  for (ArrayRef<Operation *> run : outliner.findRuns()) {
    if (run.size() == 1 &&
        (isa<up::GroupOp, func::CallOp>(run[0]) || scattersRows(run[0])))
      continue;
    for (Operation *op : run)
      if (isa<func::CallOp>(op))
        return op->emitError("a callback cannot run while a buffer, or a value "
                             "of unknown size, is in use");
    // Groups that are caught in a run turn back into their ops.
    func::FuncOp function = outliner.outline(run);
    function.walk(expandScatter);
    if (failed(expand(function)))
      return failure();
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
  for (auto group : llvm::to_vector(program.main.getOps<up::GroupOp>()))
    if (!isView(group))
      outlineGroup(group, symbols);

  llvm::StringMap<func::FuncOp> distinct;
  for (auto call : program.main.getOps<func::CallOp>()) {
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
