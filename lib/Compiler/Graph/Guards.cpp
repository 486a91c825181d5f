#include "Graph/Guards.h"
#include "Graph/Contraction.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

static bool isNumber(Type type) {
  return (type.isSignlessIntOrIndex() || type.isFloat()) &&
         elementBytes(type) > 0;
}

static bool isTensorOfNumbers(Type type) {
  return isStorable(type) && isNumber(getElementTypeOrSelf(type)) &&
         cast<ShapedType>(type).getNumElements() > 0;
}

static bool isConstant(Value value) {
  return value.getDefiningOp<arith::ConstantOp>() && isNumber(value.getType());
}

static bool hasVectorBody(linalg::LinalgOp op) {
  Block *body = op.getBlock();
  return llvm::all_of(*body, [&](Operation &scalar) {
    bool isVectorizable =
        isa<linalg::IndexOp, linalg::YieldOp, arith::ConstantOp>(scalar) ||
        (OpTrait::hasElementwiseMappableTraits(&scalar) &&
         isMemoryEffectFree(&scalar));
    return isVectorizable && scalar.getNumResults() <= 1 &&
           llvm::all_of(scalar.getResultTypes(), isNumber) &&
           llvm::all_of(scalar.getOperands(), [&](Value operand) {
             return operand.getParentBlock() == body || isConstant(operand);
           });
  });
}

/// Whether `op` writes all of its result, and nothing in it twice but by
/// reducing.
static bool coversResult(linalg::LinalgOp op) {
  AffineMap map = op.getIndexingMapsArray().back();
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return false;
  return llvm::all_of(llvm::zip(map.getResults(), shapeOf(op->getResult(0))),
                      [](auto pair) {
                        auto [index, size] = pair;
                        return isa<AffineDimExpr>(index) || size == 1;
                      });
}

static bool hasEvaluableMaps(linalg::LinalgOp op) {
  bool isEvaluable = true;
  for (AffineMap map : op.getIndexingMapsArray()) {
    map.walkExprs([&](AffineExpr expr) {
      auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
      if (!binary || expr.getKind() == AffineExprKind::Add)
        return;
      auto factor = dyn_cast<AffineConstantExpr>(binary.getRHS());
      isEvaluable &= factor && (expr.getKind() == AffineExprKind::Mul ||
                                factor.getValue() > 0);
    });
  }
  return isEvaluable;
}

bool compiler::isEvaluable(SsaView &, const Term &op) {
  if (!isTensorOfNumbers(op.value.getType()))
    return false;
  if (auto pad = dyn_cast<tensor::PadOp>(op.op)) {
    Value padding = pad.getConstantPaddingValue();
    return pad->getNumOperands() == 1 &&
           isTensorOfNumbers(pad.getSourceType()) && padding &&
           isConstant(padding);
  }
  if (!llvm::all_of(op.op->getOperands(), [](Value operand) {
        return isTensorOfNumbers(operand.getType()) || isConstant(operand);
      }))
    return false;
  auto linalg = dyn_cast<linalg::LinalgOp>(op.op);
  return !linalg || (coversResult(linalg) && hasEvaluableMaps(linalg) &&
                     hasVectorBody(linalg));
}

bool compiler::hasReduction(SsaView &, const Term &generic) {
  auto op = cast<linalg::LinalgOp>(generic.op);
  return llvm::product_of(op.getStaticLoopRanges()) >
         cast<ShapedType>(generic.value.getType()).getNumElements();
}

bool compiler::onlyMoves(SsaView &view, const Term &generic) {
  return llvm::hasSingleElement(
             *cast<linalg::LinalgOp>(generic.op).getBlock()) &&
         !hasReduction(view, generic);
}

bool compiler::fitsRegisterTile(SsaView &, const Term &contraction) {
  return llvm::all_of(contraction.op->getOperandTypes(),
                      [](Type type) {
                        return isTensorOfNumbers(type) &&
                               getElementTypeOrSelf(type).isF32();
                      }) &&
         Contraction::of(cast<linalg::LinalgOp>(contraction.op));
}

static Block &contentsOf(const Term &group) {
  return *cast<up::GroupOp>(group.op).getBody();
}

/// The argument of `group` that stands for `input`.
static Value argumentFor(const Term &group, const Term &input) {
  OperandRange inputs = group.op->getOperands();
  return contentsOf(group).getArgument(llvm::find(inputs, input.value) -
                                       inputs.begin());
}

bool compiler::fitTogether(SsaView &, const Term &a, const Term &b) {
  // A kernel repeats its group for each register of a tile, and for each tail.
  constexpr unsigned maxOps = 256;
  unsigned ops = 0;
  for (const Term *group : {&a, &b})
    group->op->walk([&](Operation *) { ++ops; });
  return ops <= maxOps;
}

bool compiler::readsEachElementOnce(SsaView &, const Term &group,
                                    const Term &input) {
  IndexSpace space(group.op->getContext());
  Indices any;
  for (int64_t size : shapeOf(input.value))
    any.push_back({space.addVariable(size)});
  return followToResult(contentsOf(group), argumentFor(group, input), any,
                        space, 1)
      .has_value();
}

bool compiler::isFactorOf(SsaView &, const Term &input, const Term &group) {
  Contraction contraction = Contraction::in(contentsOf(group));
  return llvm::is_contained({contraction.lhs().get(), contraction.rhs().get()},
                            argumentFor(group, input));
}

bool compiler::onlyReshapes(SsaView &, const Term &group) {
  return group.op->getNumOperands() == 1 &&
         llvm::all_of(contentsOf(group).without_terminator(),
                      [](Operation &op) { return isReshape(&op); });
}

bool compiler::hasRowsAtMost(SsaView &, int64_t rows, const Term &group) {
  Contraction contraction = Contraction::in(contentsOf(group));
  return contraction.count(contraction.rows) <= rows;
}
