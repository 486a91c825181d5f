// Our rules as ops for transform.apply_patterns.

#include "upraise/Dialect/Up.h"
#include "upraise/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"

#define GET_OP_CLASSES
#include "upraise/Transforms/TransformOps.h.inc"
#define GET_OP_CLASSES
#include "upraise/Transforms/TransformOps.cpp.inc"

using namespace mlir;

void transform::ApplyUpRaisePatternsOp::populatePatterns(
    RewritePatternSet &patterns) {
  upraise::populateRaisePatterns(patterns, getExact()
                                               ? upraise::Fidelity::Exact
                                               : upraise::Fidelity::Rounding);
}

void transform::ApplyUpExpandPatternsOp::populatePatterns(
    RewritePatternSet &patterns) {
  upraise::populateExpandPatterns(patterns);
}

namespace {
struct Extension : transform::TransformDialectExtension<Extension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Extension)

  void init() {
    declareGeneratedDialect<upraise::up::UpDialect>();
    declareGeneratedDialect<arith::ArithDialect>();
    declareGeneratedDialect<linalg::LinalgDialect>();
    declareGeneratedDialect<math::MathDialect>();
    declareGeneratedDialect<tensor::TensorDialect>();
    registerTransformOps<transform::ApplyUpRaisePatternsOp,
                         transform::ApplyUpExpandPatternsOp>();
  }
};
} // namespace

void upraise::registerDialectAndExtensions(DialectRegistry &registry) {
  registry.insert<up::UpDialect>();
  registry.addExtensions<Extension>();
}
