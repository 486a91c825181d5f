#include "Upstream/Support/Patterns.h"

#include <doctest/doctest.h>

using namespace mlir;

namespace {
template <typename OpTy>
struct Idle : OpRewritePattern<OpTy> {
  using OpRewritePattern<OpTy>::OpRewritePattern;
  LogicalResult matchAndRewrite(OpTy, PatternRewriter &) const override {
    return failure();
  }
};
} // namespace

TEST_CASE("a pattern that is removed by name must be found") {
  MLIRContext context;
  Location loc = FileLineColLoc::get(&context, "model.mlir", 3, 1);
  std::string message;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &error) {
    CHECK((error.getLocation() == loc));
    message = error.str();
  });
  RewritePatternSet patterns(&context);
  patterns.add<Idle<ModuleOp>, Idle<UnrealizedConversionCastOp>>(&context);

  CHECK(failed(upraise::upstream::removePatterns(patterns, "dle", loc)));
  CHECK(message == "this MLIR has no pattern called 'dle', which Upraise has "
                   "to switch off");
  CHECK(patterns.getNativePatterns().size() == 2);

  CHECK(succeeded(upraise::upstream::removePatterns(patterns, "Idle", loc)));
  CHECK(patterns.getNativePatterns().empty());
}
