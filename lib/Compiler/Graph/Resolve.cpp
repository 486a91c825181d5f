// Replaces the arithmetic with which front ends compute and check dynamic sizes
// by polynomials. What is left looks like a static program.

#include "Graph/Resolve.h"
#include "Graph/InPlace.h"
#include "Graph/Infer.h"
#include "Graph/Shapes.h"
#include "Graph/Stages.h"
#include "IR/Flow.h"
#include "upraise/Match/Driver.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

#include <map>
#include <set>

#include "IndicesRules.h.inc"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

namespace {

class Resolver {
public:
  explicit Resolver(Program &program)
      : main(program.main), inference(program.symbols),
        rewriter(main.getContext()) {}

  /// Records each tensor's sizes, and makes each known integer one op.
  void resolveNumbers();
  void simplifyOps();

private:
  Value indexFor(const Poly &size);
  void replaceNumber(Operation *op, const Poly &number);
  void requireEqual(Operation *op, const Poly &a, const Poly &b);
  void checkOperands(Operation *op, ValueRange operands,
                     ArrayRef<AffineMap> maps);
  void regroup(tensor::ReshapeOp op);
  void readThroughMap(linalg::GenericOp op, tensor::ExtractOp read);

  func::FuncOp main;
  SizeInference inference;
  IRRewriter rewriter;
  std::map<Poly, Value> indices;
  std::set<std::pair<Block *, Poly>> checked;
};

} // namespace

/// Equal sizes are one value, which is how the raising rules compare them.
Value Resolver::indexFor(const Poly &size) {
  Value &index = indices[size];
  if (!index) {
    auto builder = OpBuilder::atBlockBegin(&main.front());
    index = buildSize(builder, main.getLoc(), size);
    inference.visit(index.getDefiningOp());
  }
  return index;
}

void Resolver::replaceNumber(Operation *op, const Poly &number) {
  Type type = op->getResult(0).getType();
  rewriter.setInsertionPoint(op);
  Value value;
  if (type.isIndex())
    value = indexFor(number);
  else if (std::optional<int64_t> constant = number.constant())
    value = arith::ConstantOp::create(rewriter, op->getLoc(),
                                      rewriter.getIntegerAttr(type, *constant));
  else
    value = arith::IndexCastOp::create(rewriter, op->getLoc(), type,
                                       indexFor(number));
  inference.visit(value.getDefiningOp());
  rewriter.replaceAllOpUsesWith(op, value);
}

static bool endsInFloats(Operation *op, unsigned depth = 6) {
  return depth > 0 && llvm::all_of(op->getUsers(), [&](Operation *user) {
           return isa<arith::SIToFPOp>(user) ||
                  (isa<arith::MulIOp, arith::IndexCastOp>(user) &&
                   endsInFloats(user, depth - 1));
         });
}

/// Rules know the divisor of a mean over several axes by its factors.
static bool isCountOfElements(Operation *op) {
  Operation *source =
      isa<arith::IndexCastOp>(op) ? op->getOperand(0).getDefiningOp() : op;
  return isa_and_present<arith::MulIOp>(source) && endsInFloats(op);
}

void Resolver::resolveNumbers() {
  SmallVector<Operation *> replaced;
  main.getBody().walk([&](Operation *op) {
    inference.visit(op);
    if (op->getNumResults() != 1 || isa<arith::ConstantOp>(op) ||
        op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>() != main)
      return;
    std::optional<Poly> number = inference.numberOf(op->getResult(0));
    if (number && (number->constant() || !isCountOfElements(op))) {
      replaceNumber(op, *number);
      replaced.push_back(op);
    }
  });
  for (Operation *op : replaced)
    op->erase();
}

/// Kernels take a loop's extent from one operand, and trust the others.
void Resolver::requireEqual(Operation *op, const Poly &a, const Poly &b) {
  if (a == b || !isInGraph(op) ||
      !checked.emplace(op->getBlock(), std::max(a - b, b - a)).second)
    return;
  rewriter.setInsertionPoint(op);
  Value isEqual =
      arith::CmpIOp::create(rewriter, op->getLoc(), arith::CmpIPredicate::eq,
                            indexFor(a), indexFor(b));
  cf::AssertOp::create(rewriter, op->getLoc(), isEqual,
                       ("the sizes of the operands of " +
                        op->getName().getStringRef() + " must agree")
                           .str());
}

void Resolver::checkOperands(Operation *op, ValueRange operands,
                             ArrayRef<AffineMap> maps) {
  Sizes extents = loopSizes(operands, maps);
  for (auto [operand, map] : llvm::zip(operands, maps))
    if (hasSizes(operand))
      for (auto [expr, size] : llvm::zip(map.getResults(), sizesOf(operand)))
        if (auto loop = dyn_cast<AffineDimExpr>(expr))
          requireEqual(op, extents[loop.getPosition()], size);
}

/// As a collapse and an expansion, which rules and kernels can see through.
void Resolver::regroup(tensor::ReshapeOp op) {
  Sizes from = sizesOf(op.getSource()), to = sizesOf(op.getResult()), common;
  if (from.empty() || to.empty())
    return;
  requireEqual(op, product(from), product(to));
  SmallVector<ReassociationIndices> merged, split;
  for (size_t i = 0, j = 0; i < from.size();) {
    // The shortest runs with equal products, or else all that is left.
    size_t m = from.size() - i, n = to.size() - j;
    for (size_t a = from.size() - i - 1; a > 0; --a)
      for (size_t b = to.size() - j - 1; b > 0; --b)
        if (product(ArrayRef(from).slice(i, a)) ==
            product(ArrayRef(to).slice(j, b)))
          std::tie(m, n) = std::pair(a, b);
    common.push_back(product(ArrayRef(to).slice(j, n)));
    merged.push_back(llvm::to_vector<2>(llvm::seq<int64_t>(i, i + m)));
    split.push_back(llvm::to_vector<2>(llvm::seq<int64_t>(j, j + n)));
    i += m;
    j += n;
  }

  rewriter.setInsertionPoint(op);
  Location loc = op.getLoc();
  Type element = getElementTypeOrSelf(op.getResult());
  Value value = op.getSource();
  if (common.size() < from.size())
    value = tensor::CollapseShapeOp::create(rewriter, loc, value, merged);
  value = upraise::castTo(rewriter, value, tensorType(common, element));
  if (common.size() < to.size())
    value = tensor::ExpandShapeOp::create(
        rewriter, loc, tensorType(to, element), value, split,
        llvm::map_to_vector(to, [&](const Poly &size) {
          return getAsOpFoldResult(indexFor(size));
        }));
  value = upraise::castTo(rewriter, value, op.getType());
  setSizes(value.getDefiningOp() ? value : op.getResult(), to);
  rewriter.replaceOp(op, value);
}

static bool hasKnownSizes(Operation *op) {
  auto isKnown = [](Value value) {
    return !isa<ShapedType>(value.getType()) || hasSizes(value);
  };
  return llvm::all_of(op->getOperands(), isKnown) &&
         llvm::all_of(op->getResults(), isKnown);
}

bool compiler::runsUpTo(SsaView &, const SsaView::Term &index,
                        const SsaView::Term &size) {
  auto loops = dyn_cast<linalg::GenericOp>(index.op->getParentOp());
  return loops && hasKnownSizes(loops) &&
         asSize(size.value) ==
             loopSizes(loops)[cast<linalg::IndexOp>(index.op).getDim()];
}

/// Makes a tensor that is read at the loops' own indices an operand.
void Resolver::readThroughMap(linalg::GenericOp op, tensor::ExtractOp read) {
  Value table = read.getTensor();
  if (!hasSizes(table) || op.getRegion().isAncestor(table.getParentRegion()))
    return;
  Sizes extents = loopSizes(op);
  SmallVector<AffineExpr> results;
  for (auto [index, size] : llvm::zip(read.getIndices(), sizesOf(table))) {
    auto loop = index.getDefiningOp<linalg::IndexOp>();
    if (loop && loop->getParentOp() == op && extents[loop.getDim()] == size)
      results.push_back(rewriter.getAffineDimExpr(loop.getDim()));
    else if (isZeroInteger(index) && size == 1)
      results.push_back(rewriter.getAffineConstantExpr(0));
    else
      return;
  }
  unsigned position = op.getNumDpsInputs();
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  maps.insert(maps.begin() + position,
              AffineMap::get(extents.size(), 0, results, op.getContext()));
  op.setIndexingMapsAttr(rewriter.getAffineMapArrayAttr(maps));
  op.getInputsMutable().append(table);
  rewriter.replaceOp(read, op.getBody()->insertArgument(
                               position, read.getType(), read.getLoc()));
}

void Resolver::simplifyOps() {
  llvm::DenseSet<std::pair<Block *, Value>> asserted;
  SmallVector<Operation *> graph = graphOf(main);
  for (Operation &op : llvm::make_pointee_range(graph)) {
    if (isa<cf::AssertOp>(op) &&
        !asserted.insert({op.getBlock(), op.getOperand(0)}).second) {
      op.erase();
      continue;
    }
    if (!hasKnownSizes(&op))
      continue;
    if (auto generic = dyn_cast<linalg::GenericOp>(op))
      for (auto read :
           llvm::to_vector(generic.getBody()->getOps<tensor::ExtractOp>()))
        readThroughMap(generic, read);
    if (auto linalg = dyn_cast<linalg::LinalgOp>(op)) {
      checkOperands(&op, op.getOperands(), linalg.getIndexingMapsArray());
    } else if (ArrayAttr maps = operandMapsOf(&op)) {
      checkOperands(&op, op.getOperands(),
                    llvm::to_vector(maps.getAsValueRange<AffineMapAttr>()));
    } else if (auto reshape = dyn_cast<tensor::ReshapeOp>(op)) {
      regroup(reshape);
    } else if (scattersRows(&op)) {
      auto scatter = cast<tensor::ScatterOp>(op);
      Sizes rows = sizesOf(scatter.getSource());
      requireEqual(&op, rows[0], sizesOf(scatter.getIndices())[0]);
      requireEqual(&op, rows[1], sizesOf(scatter.getDest())[1]);
    } else if (isa<tensor::ExpandShapeOp, tensor::CastOp>(op)) {
      requireEqual(&op, product(sizesOf(op.getOperand(0))),
                   product(sizesOf(op.getResult(0))));
    } else if (isElementwise(&op) && op.getNumResults() > 0 &&
               hasSizes(op.getResult(0))) {
      for (Value operand : llvm::make_filter_range(op.getOperands(), hasSizes))
        for (auto [a, b] :
             llvm::zip(sizesOf(operand), sizesOf(op.getResult(0))))
          requireEqual(&op, a, b);
    }
  }
}

static bool hasDynamicTypes(const Program &program) {
  auto check = [](Operation *op) {
    bool isDynamic = llvm::any_of(op->getResultTypes(), [](Type type) {
      auto tensor = dyn_cast<RankedTensorType>(type);
      return tensor && !tensor.hasStaticShape();
    });
    return isDynamic ? WalkResult::interrupt() : WalkResult::advance();
  };
  return !program.symbols.all().empty() ||
         program.main->walk(check).wasInterrupted();
}

void compiler::recordSizes(Program &program) {
  if (hasDynamicTypes(program))
    Resolver(program).resolveNumbers();
  program.storeSymbols();
}

static LogicalResult simplify(Program &program) {
  DriverOptions options;
  options.filter = [](Operation *op) { return isInGraph(op->getParentOp()); };
  if (failed(applyRules<IndicesRules, SsaView>(program.main, options)))
    return failure();
  Resolver(program).simplifyOps();
  return success();
}

LogicalResult compiler::resolveSizes(Program &program) {
  if (!hasDynamicTypes(program))
    return simplify(program);
  return success(succeeded(propagateSizes(program)) &&
                 succeeded(simplify(program)) &&
                 succeeded(propagateSizes(program)));
}
