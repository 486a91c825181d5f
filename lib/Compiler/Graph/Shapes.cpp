#include "Graph/Shapes.h"
#include "Upstream/Mlir.h"
#include "upraise/Match/Linalg.h"

#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace upraise;

namespace {

/// Moves a cast to a dynamic shape past an op that keeps its operand's shape.
/// Upstream does that for linalg and tensor ops only.
struct RefineShape : RewritePattern {
  explicit RefineShape(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), 1, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    bool isElementwise = upraise::isElementwise(op);
    if (op->getNumResults() != 1 ||
        !(isElementwise || (isNamedOp(op) && !operandMapsOf(op))))
      return failure();
    auto type = dyn_cast<RankedTensorType>(op->getResult(0).getType());
    if (!type || type.hasStaticShape())
      return failure();
    MutableArrayRef<OpOperand> operands = op->getOpOperands();
    if (!isElementwise)
      operands = operands.take_front();
    std::optional<ArrayRef<int64_t>> shape = staticShapeOf(operands);
    if (!shape)
      return failure();

    SmallVector<Value> refined = op->getOperands();
    for (OpOperand &operand : operands)
      if (auto old = dyn_cast<RankedTensorType>(operand.get().getType()))
        refined[operand.getOperandNumber()] =
            castTo(rewriter, operand.get(), old.clone(*shape));
    Operation *copy = clone(rewriter, op, type.clone(*shape), refined);
    rewriter.replaceOp(op, castTo(rewriter, copy->getResult(0), type));
    return success();
  }

  static std::optional<ArrayRef<int64_t>>
  staticShapeOf(MutableArrayRef<OpOperand> operands) {
    for (OpOperand &operand : operands) {
      auto cast = operand.get().getDefiningOp<tensor::CastOp>();
      if (cast && cast.getSource().getType().hasStaticShape())
        return cast.getSource().getType().getShape();
    }
    return std::nullopt;
  }
};

/// The same for an op with operand maps, whose operands give its loops their
/// sizes.
struct RefineLoops : RewritePattern {
  explicit RefineLoops(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    ArrayAttr maps = operandMapsOf(op);
    if (!maps)
      return failure();
    auto operands =
        llvm::map_to_vector(op->getOperands(), [](Value operand) -> Value {
          auto cast = operand.getDefiningOp<tensor::CastOp>();
          return tensor::canFoldIntoConsumerOp(cast) ? cast.getSource()
                                                     : operand;
        });
    auto shape = llvm::to_vector(
        cast<ShapedType>(op->getResult(0).getType()).getShape());
    for (auto [number, operand] : llvm::enumerate(operands))
      for (auto [dimension, index] :
           llvm::enumerate(mapAt(maps, number).getResults()))
        if (auto loop = dyn_cast<AffineDimExpr>(index);
            loop && loop.getPosition() < shape.size() &&
            ShapedType::isDynamic(shape[loop.getPosition()]))
          shape[loop.getPosition()] =
              cast<ShapedType>(operand.getType()).getDimSize(dimension);
    auto types =
        llvm::map_to_vector(op->getResultTypes(), [&](Type type) -> Type {
          return cast<ShapedType>(type).clone(shape);
        });
    if (llvm::equal(types, op->getResultTypes()) &&
        llvm::equal(operands, op->getOperands()))
      return failure();
    Operation *copy = clone(rewriter, op, types, operands);
    rewriter.replaceOp(
        op, llvm::map_to_vector(op->getResults(), [&](OpResult old) {
          return castTo(rewriter, copy->getResult(old.getResultNumber()),
                        old.getType());
        }));
    return success();
  }
};

} // namespace

LogicalResult upraise::compiler::propagateShapes(Operation *scope) {
  MLIRContext *context = scope->getContext();
  RewritePatternSet patterns(context);
  for (Dialect *dialect : context->getLoadedDialects())
    dialect->getCanonicalizationPatterns(patterns);
  for (RegisteredOperationName name : context->getRegisteredOperations())
    name.getCanonicalizationPatterns(patterns, context);
  memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
  patterns.add<RefineShape, RefineLoops>(context);
  if (failed(upstream::keepPartialCopies(patterns, scope->getLoc())) ||
      failed(upstream::keepCastingCopies(patterns, scope->getLoc())))
    return failure();
  // Stopping early only leaves more to the general path.
  (void)applyPatternsGreedily(scope, std::move(patterns),
                              GreedyRewriteConfig().setUseTopDownTraversal());
  return success();
}

LogicalResult upraise::compiler::makeShapesStatic(Operation *function) {
  Operation *terminator = &function->getRegion(0).back().back();
  OpBuilder builder(terminator);
  Location loc = terminator->getLoc();
  // The sizes ride along as results, so that they fold and are not erased.
  unsigned numResults = terminator->getNumOperands();
  SmallVector<std::pair<unsigned, unsigned>> asked;
  for (unsigned result = 0; result < numResults; ++result) {
    auto type =
        dyn_cast<RankedTensorType>(terminator->getOperand(result).getType());
    for (unsigned i = 0; type && i < type.getRank(); ++i) {
      if (!type.isDynamicDim(i))
        continue;
      Value size = tensor::DimOp::create(builder, loc,
                                         terminator->getOperand(result), i);
      terminator->insertOperands(terminator->getNumOperands(), size);
      asked.emplace_back(result, i);
    }
  }
  if (failed(propagateShapes(function)))
    return failure();

  terminator = &function->getRegion(0).back().back();
  builder.setInsertionPoint(terminator);
  for (auto [question, size] :
       llvm::zip(asked, terminator->getOperands().drop_front(numResults))) {
    FailureOr<int64_t> constant =
        ValueBoundsConstraintSet::computeConstantBound(
            presburger::BoundType::EQ, size);
    OpOperand &result = terminator->getOpOperand(question.first);
    auto type = cast<RankedTensorType>(result.get().getType());
    SmallVector<int64_t> shape(type.getShape());
    shape[question.second] = constant.value_or(ShapedType::kDynamic);
    result.set(castTo(builder, result.get(), type.clone(shape)));
  }
  terminator->eraseOperands(numResults, asked.size());
  return success();
}
