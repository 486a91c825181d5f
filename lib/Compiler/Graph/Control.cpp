#include "Graph/Control.h"
#include "Graph/Infer.h"
#include "Graph/Stages.h"
#include "IR/Layout.h"
#include "IR/Weights.h"
#include "upraise/Match/Traits.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

bool compiler::isBoxable(Value value) {
  return elementBytes(value.getType()) > 0;
}

Value compiler::box(OpBuilder &builder, Value scalar) {
  if (auto read = scalar.getDefiningOp<tensor::ExtractOp>();
      read && read.getIndices().empty())
    return read.getTensor();
  Value empty = buildEmpty(builder, scalar.getLoc(), {}, scalar.getType());
  return linalg::FillOp::create(builder, scalar.getLoc(), scalar, empty)
      .getResult(0);
}

static bool canPass(Value value) {
  return isStorable(value) || isBoxable(value);
}

static bool isControl(Operation *op) {
  return isa<scf::IfOp, scf::ForOp, scf::WhileOp>(op);
}

/// Whether `test` holds for an op in the control flow `op`, at any depth of it.
static bool holds(Operation *op, function_ref<bool(Operation *)> test) {
  return llvm::any_of(op->getRegions(), [&](Region &region) {
    return llvm::any_of(region.getOps(), [&](Operation &each) {
      return isControl(&each) ? holds(&each, test) : test(&each);
    });
  });
}

static bool worksOnWholeTensors(Operation *op) {
  return isa<tensor::ScatterOp>(op) ||
         (llvm::any_of(op->getResultTypes(), llvm::IsaPred<ShapedType>) &&
          !isa<linalg::FillOp>(op) &&
          (isa<linalg::LinalgOp>(op) ||
           isa_and_present<CpuDialect>(op->getDialect()) || isNamedOp(op) ||
           isElementwise(op)));
}

/// Whether `loop` changes a carried tensor element by element. As a step, each
/// trip would copy all of it.
static bool writesElements(scf::ForOp loop) {
  return llvm::any_of(loop.getYieldedValues(), [&](Value tensor) {
    bool hasInsert = false;
    while (Operation *op = tensor.getDefiningOp()) {
      auto result = cast<OpResult>(tensor);
      if (auto inner = dyn_cast<scf::ForOp>(op)) {
        hasInsert |= writesElements(inner);
        tensor = inner.getTiedLoopInit(result)->get();
      } else if (isa<tensor::InsertOp, tensor::InsertSliceOp>(op)) {
        hasInsert |= isa<tensor::InsertOp>(op);
        tensor = op->getOperand(1);
      } else {
        return false;
      }
    }
    return hasInsert && tensor.getParentBlock()->getParentOp() == loop;
  });
}

static bool isDynamic(Type type) {
  auto tensor = dyn_cast<ShapedType>(type);
  return tensor && !tensor.hasStaticShape();
}

static bool gainsFromSchedule(Operation *op) {
  // Only as a part of the graph does an scf.while give tensors of known sizes.
  auto findDynamic = [](scf::WhileOp each) -> WalkResult {
    return failure(llvm::any_of(each.getResultTypes(), isDynamic));
  };
  if (op->walk(findDynamic).wasInterrupted())
    return true;
  auto loop = dyn_cast<scf::ForOp>(op);
  return holds(op, llvm::IsaPred<func::CallOp>) ||
         (holds(op, worksOnWholeTensors) && !(loop && writesElements(loop)));
}

namespace {

/// Writes a copy of an scf op that passes only tensors, just before it.
class FlowBuilder : ImplicitLocOpBuilder {
public:
  explicit FlowBuilder(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  Operation *build(scf::IfOp op);
  Operation *build(scf::ForOp op, const std::optional<Poly> &trips);
  Operation *build(scf::WhileOp op);
  /// As values of the types that `like` have.
  SmallVector<Value> unboxed(ValueRange tensors, ValueRange like);

private:
  SmallVector<Value> boxed(ValueRange values);
  static SmallVector<Type> boxedTypes(ValueRange values);
  /// Returns the number of the trip.
  Value startTrip(Region &region, ValueRange carried);
  void copy(Block &block, ValueRange arguments);
  void copyTrip(Region &region, Block &block);
  Value inductionOf(scf::ForOp op, Value trip);
  ValueRange carried() { return getBlock()->getArguments().drop_front(); }
};

class Scheduler {
public:
  explicit Scheduler(Program &program)
      : symbols(program.symbols), inference(symbols) {}

  void visit(Block &block);
  /// Returns whether it has changed anything.
  bool finish();

private:
  void infer(Operation *op);
  std::optional<Poly> tripsOf(scf::ForOp loop);
  /// Returns false if `op` has to stay.
  bool replace(Operation *op);
  /// Whether `op` can run at load, after those before it.
  bool noteIfFixed(Operation *op);

  Symbols &symbols;
  SizeInference inference;
  llvm::DenseSet<Value> fixed;
  /// `inference` refers to these until the end.
  SmallVector<Operation *> unused;
};

} // namespace

SmallVector<Value> FlowBuilder::boxed(ValueRange values) {
  return llvm::map_to_vector(
      values, [&](Value x) { return isBoxable(x) ? box(*this, x) : x; });
}

SmallVector<Type> FlowBuilder::boxedTypes(ValueRange values) {
  return llvm::map_to_vector(values, [](Value x) -> Type {
    return isBoxable(x) ? RankedTensorType::get({}, x.getType()) : x.getType();
  });
}

SmallVector<Value> FlowBuilder::unboxed(ValueRange tensors, ValueRange like) {
  SmallVector<Value> values(tensors);
  for (auto [value, old] : llvm::zip(values, like))
    if (isBoxable(old))
      value = tensor::ExtractOp::create(*this, value, ValueRange());
  return values;
}

Value FlowBuilder::startTrip(Region &region, ValueRange carried) {
  Block *block = createBlock(&region);
  Value trip =
      block->addArgument(RankedTensorType::get({}, getIndexType()), getLoc());
  for (Type type : boxedTypes(carried))
    block->addArgument(type, getLoc());
  return tensor::ExtractOp::create(*this, trip, ValueRange());
}

void FlowBuilder::copy(Block &block, ValueRange arguments) {
  IRMapping copies;
  copies.map(block.getArguments(), arguments);
  for (Operation &op : block.without_terminator())
    clone(op, copies);
  GiveOp::create(*this, boxed(llvm::map_to_vector(
                            block.back().getOperands(), [&](Value given) {
                              return copies.lookupOrDefault(given);
                            })));
}

void FlowBuilder::copyTrip(Region &region, Block &block) {
  startTrip(region, block.getArguments());
  copy(block, unboxed(carried(), block.getArguments()));
}

Value FlowBuilder::inductionOf(scf::ForOp op, Value trip) {
  if (Type type = op.getStep().getType(); !type.isIndex())
    trip = arith::IndexCastOp::create(*this, type, trip);
  return createOrFold<arith::AddIOp>(
      createOrFold<arith::MulIOp>(trip, op.getStep()), op.getLowerBound());
}

Operation *FlowBuilder::build(scf::IfOp op) {
  auto branch = BranchOp::create(*this, boxedTypes(op.getResults()),
                                 box(*this, op.getCondition()));
  for (auto [old, side] : llvm::zip(op->getRegions(), branch->getRegions())) {
    createBlock(&side);
    if (old.empty())
      GiveOp::create(*this, ValueRange());
    else
      copy(old.front(), {});
  }
  return branch;
}

Operation *FlowBuilder::build(scf::ForOp op, const std::optional<Poly> &trips) {
  auto loop =
      LoopOp::create(*this, boxedTypes(op.getResults()), boxed(op.getInits()),
                     trips ? getAttr<SizeAttr>(*trips) : nullptr);
  if (!trips) {
    Value induction = inductionOf(op, startTrip(loop.getTest(), op.getInits()));
    SmallVector<Value> given{
        arith::CmpIOp::create(*this,
                              op.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                                  : arith::CmpIPredicate::slt,
                              induction, op.getUpperBound())};
    llvm::append_range(given, carried());
    GiveOp::create(*this, boxed(given));
  }
  SmallVector<Value> arguments{
      inductionOf(op, startTrip(loop.getWork(), op.getInits()))};
  arguments.append(unboxed(carried(), op.getInits()));
  copy(*op.getBody(), arguments);
  return loop;
}

Operation *FlowBuilder::build(scf::WhileOp op) {
  auto loop = LoopOp::create(*this, boxedTypes(op.getResults()),
                             boxed(op.getInits()), SizeAttr());
  copyTrip(loop.getTest(), *op.getBeforeBody());
  copyTrip(loop.getWork(), *op.getAfterBody());
  return loop;
}

void Scheduler::infer(Operation *op) {
  if (!symbols.all().empty())
    op->walk([&](Operation *each) { inference.visit(each); });
}

std::optional<Poly> Scheduler::tripsOf(scf::ForOp loop) {
  auto numberOf = [&](Value bound) {
    return symbols.all().empty() || !bound.getType().isIndex()
               ? asSize(bound)
               : inference.numberOf(bound);
  };
  std::optional<Poly> first = numberOf(loop.getLowerBound()),
                      end = numberOf(loop.getUpperBound()),
                      step = numberOf(loop.getStep());
  if (!first || !end || !step || loop.getUnsignedCmp() ||
      !first->isModerate() || !end->isModerate() || !step->isModerate() ||
      !symbols.isNonNegative(*step - 1))
    return std::nullopt;
  Poly trips = symbols.quotient(*end - *first + *step - 1, *step);
  return symbols.choice(trips, trips, 0);
}

/// Whether each tensor in `flow` has a buffer whose size no trip changes.
static bool hasSteadySizes(Operation *flow) {
  for (Region &region : flow->getRegions())
    for (Operation &op : region.getOps())
      if (!llvm::all_of(op.getOperands(), canPass))
        return false;
  auto loop = dyn_cast<LoopOp>(flow);
  ValueRange first = loop ? ValueRange(loop.getInits()) : flow->getResults();
  return llvm::equal(first, flow->getRegion(1).front().back().getOperands(),
                     [](Value a, Value b) { return sizesOf(a) == sizesOf(b); });
}

bool Scheduler::replace(Operation *op) {
  FlowBuilder builder(op);
  Operation *flow = nullptr;
  if (auto loop = dyn_cast<scf::ForOp>(op))
    flow = builder.build(loop, tripsOf(loop));
  else if (auto branch = dyn_cast<scf::IfOp>(op))
    flow = builder.build(branch);
  else
    flow = builder.build(cast<scf::WhileOp>(op));
  // The sizes in a loop are known only if its carried tensors keep theirs.
  for (Region &region : flow->getRegions())
    for (Block &block : region)
      visit(block);
  bool isSteady = hasSteadySizes(flow);
  if (isSteady)
    op->replaceAllUsesWith(
        FlowBuilder(op).unboxed(flow->getResults(), op->getResults()));
  Operation *dropped = unused.emplace_back(isSteady ? op : flow);
  dropped->dropAllReferences();
  dropped->remove();
  return isSteady;
}

bool Scheduler::noteIfFixed(Operation *op) {
  llvm::SetVector<Value> used(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  auto varies = [](Operation *each) -> WalkResult {
    return failure(isa<SizeOp, func::CallOp>(each));
  };
  bool isFixed = !op->walk(varies).wasInterrupted() &&
                 llvm::all_of(used, [&](Value value) {
                   return fixed.contains(value) || isWeight(value);
                 });
  if (isFixed)
    fixed.insert_range(op->getResults());
  return isFixed && isMemoryEffectFree(op);
}

void Scheduler::visit(Block &block) {
  // Ops share a function up to the last use of a value that no buffer can hold.
  Operation *sharedUpTo = nullptr;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    bool isShared = sharedUpTo && !sharedUpTo->isBeforeInBlock(&op);
    if (!noteIfFixed(&op) && !isShared && isControl(&op) &&
        llvm::all_of(op.getOperands(), canPass) &&
        llvm::all_of(op.getResults(),
                     [](Value result) {
                       return isBoxable(result) ||
                              isa<RankedTensorType>(result.getType());
                     }) &&
        gainsFromSchedule(&op) && replace(&op))
      continue;
    infer(&op);
    for (OpOperand &use : op.getUses()) {
      Operation *user = block.findAncestorOpInBlock(*use.getOwner());
      if (!canPass(use.get()) &&
          (!sharedUpTo || sharedUpTo->isBeforeInBlock(user)))
        sharedUpTo = user;
    }
  }
}

bool Scheduler::finish() {
  for (Operation *op : unused)
    op->destroy();
  return !unused.empty();
}

static LogicalResult simplifyLoops(Program &program) {
  if (failed(resolveSizes(program)))
    return failure();
  lowerMovingSlices(program);
  if (failed(hoistInvariants(program)))
    return failure();
  batchProducts(program);
  return resolveSizes(program);
}

LogicalResult compiler::scheduleControlFlow(Program &program) {
  Scheduler scheduler(program);
  if (llvm::any_of(graphOf(program.main), isControl))
    scheduler.visit(program.main.front());
  if (scheduler.finish() && failed(simplifyLoops(program)))
    return failure();
  auto check = [](func::CallOp call) -> WalkResult {
    if (!isInGraph(call))
      return call.emitError("a callback cannot be inside a loop or a branch "
                            "with a buffer, or a tensor whose sizes change");
    return WalkResult::advance();
  };
  return failure(program.main.walk(check).wasInterrupted());
}
