// The patterns that Patterns.h declares.

#ifndef UPRAISE_MATCH_DETAIL_DEFINE_PATTERNS_H
#define UPRAISE_MATCH_DETAIL_DEFINE_PATTERNS_H

#include "upraise/Match/Patterns.h"
#include "upraise/Match/detail/Rewrite.h"
#include "upraise/Match/detail/ValueRewrite.h"

namespace upraise::detail {

/// Of MLIR's rewriters only that of a conversion can undo, and LLVM is mostly
/// built without the type information to ask for its class.
inline mlir::ConversionPatternRewriter *
asConversion(mlir::PatternRewriter &rewriter) {
  return rewriter.canRecoverFromRewriteFailure()
             ? static_cast<mlir::ConversionPatternRewriter *>(&rewriter)
             : nullptr;
}

/// The rules of one pattern. Threads may share it.
template <typename Rewrite, typename View>
class PatternRules {
public:
  explicit PatternRules(const PatternSource<View> &source)
      : set(source.set), filter(source.filter) {}

  bool rewrite(View &view, mlir::Operation *op,
               mlir::PatternRewriter &rewriter) const {
    return run(view, op, {rewriter, verdicts});
  }

  /// A conversion defers its changes, so it cannot have a linalg op rebuilt.
  bool convert(mlir::Operation *op, mlir::ConversionPatternRewriter &rewriter,
               const mlir::TypeConverter *converter) const {
    auto convertType = [&](mlir::Type type) {
      return converter ? converter->convertType(type) : type;
    };
    auto remap = [&](mlir::Value value) {
      return rewriter.getRemappedValue(value);
    };
    View view;
    if constexpr (seesElements<View>)
      view.inside().seesLoops = false;
    return Rewrite::keepsParent(op) &&
           run(view, op, {rewriter, verdicts, convertType, remap});
  }

private:
  bool run(View &view, mlir::Operation *op, const Host &host) const {
    Obstacles obstacles;
    return detail::rewrite<Rewrite, View>(set, view, op, host, filter,
                                          obstacles);
  }

  RuleSet<View> set;
  RuleFilter filter;
  mutable Verdicts verdicts;
};

/// All rules with one op at their root.
template <typename Rewrite, typename View>
struct RootPattern : mlir::RewritePattern {
  RootPattern(const PatternSource<View> &source, llvm::StringRef root,
              mlir::MLIRContext *context)
      : RewritePattern(root, source.benefit, context), rules(source) {
    setHasBoundedRewriteRecursion();
  }

  mlir::LogicalResult
  matchAndRewrite(mlir::Operation *op,
                  mlir::PatternRewriter &rewriter) const override {
    if (auto *conversion = asConversion(rewriter))
      return mlir::success(rules.convert(op, *conversion, nullptr));
    if (Rewrite::isLeftToParent(op))
      return mlir::failure();
    View view;
    return mlir::success(rules.rewrite(view, op, rewriter));
  }

  PatternRules<Rewrite, View> rules;
};

template <typename Rewrite, typename View>
struct BodyPattern;

template <typename Rewrite>
struct ConvertingPattern : mlir::ConversionPattern {
  ConvertingPattern(const PatternSource<SsaView> &source,
                    const mlir::TypeConverter &converter, llvm::StringRef root,
                    mlir::MLIRContext *context)
      : ConversionPattern(converter, root, source.benefit, context),
        rules(source) {
    setHasBoundedRewriteRecursion();
  }

  using ConversionPattern::matchAndRewrite;
  mlir::LogicalResult
  matchAndRewrite(mlir::Operation *op, llvm::ArrayRef<mlir::Value>,
                  mlir::ConversionPatternRewriter &rewriter) const override {
    return mlir::success(rules.convert(op, rewriter, getTypeConverter()));
  }

  PatternRules<Rewrite, SsaView> rules;
};

template <typename Rewrite, typename View>
void addPatterns(const PatternSource<View> &source,
                 mlir::RewritePatternSet &patterns) {
  mlir::MLIRContext *context = patterns.getContext();
  for (const char *root : source.roots)
    patterns.add<RootPattern<Rewrite, View>>(source, root, context);
  if constexpr (std::is_same_v<Rewrite, LoopRewrite>)
    patterns.add<BodyPattern<Rewrite, View>>(source, context);
}

template <typename Rewrite>
void addConversionPatterns(const PatternSource<SsaView> &source,
                           const mlir::TypeConverter &converter,
                           mlir::RewritePatternSet &patterns) {
  for (const char *root : source.roots)
    patterns.add<ConvertingPattern<Rewrite>>(source, converter, root,
                                             patterns.getContext());
}

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_DEFINE_PATTERNS_H
