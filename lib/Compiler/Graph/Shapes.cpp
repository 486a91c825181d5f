// Lets the types say what the records know.

#include "Graph/Shapes.h"
#include "Graph/Stages.h"
#include "IR/Sizes.h"
#include "Upstream/Mlir.h"
#include "upraise/Match/Linalg.h"

#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::compiler;

/// The type of `tensor`, with those of the sizes of `model` that are static.
static Type refinedLike(Value model, Value tensor) {
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  if (!type || !hasSizes(model))
    return tensor.getType();
  SmallVector<int64_t> shape(type.getShape());
  for (auto [declared, size] : llvm::zip(shape, sizesOf(model)))
    if (size.constant().value_or(-1) >= 0)
      declared = *size.constant();
  return type.clone(shape);
}

/// Upstream's canonicalization does this for linalg and tensor ops only.
static bool refineTypes(Operation *op) {
  if (!(isElementwise(op) || isNamedOp(op)) || op->getNumResults() == 0)
    return false;
  OpBuilder builder(op);
  bool hasChanged = false;
  for (OpOperand &operand : op->getOpOperands()) {
    Value old = operand.get();
    Value model = isElementwise(op) ? op->getResult(0) : old;
    operand.set(castTo(builder, old, refinedLike(model, old)));
    hasChanged |= operand.get() != old;
  }
  builder.setInsertionPointAfter(op);
  for (OpResult result : op->getResults()) {
    Type refined = refinedLike(result, result);
    if (refined == result.getType())
      continue;
    auto cast =
        tensor::CastOp::create(builder, op->getLoc(), result.getType(), result);
    result.replaceAllUsesExcept(cast, cast);
    result.setType(refined);
    hasChanged = true;
  }
  return hasChanged;
}

static LogicalResult canonicalize(func::FuncOp main) {
  // A stale record would keep equal ops apart, and follow an op into its
  // copies.
  main.getBody().walk([](Operation *op) { op->removeAttr(shapeAttrName); });
  MLIRContext *context = main.getContext();
  RewritePatternSet patterns(context);
  for (Dialect *dialect : context->getLoadedDialects())
    dialect->getCanonicalizationPatterns(patterns);
  for (RegisteredOperationName name : context->getRegisteredOperations())
    name.getCanonicalizationPatterns(patterns, context);
  if (failed(upstream::keepPartialCopies(patterns, main.getLoc())) ||
      failed(upstream::keepCastingCopies(patterns, main.getLoc())))
    return failure();
  // Stopping early only leaves more to the general path.
  (void)applyPatternsGreedily(main, std::move(patterns),
                              GreedyRewriteConfig().setUseTopDownTraversal());
  return success();
}

/// Whether there is anything new for canonicalization to pass on.
static bool learnSizes(Program &program) {
  auto countQuestions = [&] {
    size_t count = 0;
    program.main.walk([&](tensor::DimOp) { ++count; });
    return count;
  };
  size_t before = countQuestions();
  recordSizes(program);
  bool hasLearned = countQuestions() < before;
  // Users first, since the casts that this adds have no records.
  program.main.walk<WalkOrder::PostOrder, ReverseIterator>(
      [&](Operation *op) { hasLearned |= refineTypes(op); });
  return hasLearned;
}

LogicalResult compiler::propagateSizes(Program &program) {
  learnSizes(program);
  do
    if (failed(canonicalize(program.main)))
      return failure();
  while (learnSizes(program));
  return success();
}
