// A set of rules, whether generated or loaded at run time. All code from
// upraise-tblgen starts with this header.

#ifndef UPRAISE_MATCH_RULESET_H
#define UPRAISE_MATCH_RULESET_H

#include "upraise/Match/ElementView.h"
#include "upraise/Match/Match.h"
#include "upraise/Match/Replacement.h"
#include "upraise/Match/SsaView.h"

#include "llvm/ADT/STLForwardCompat.h"

#include <functional>

namespace upraise {
namespace detail {

template <typename Rules, typename = void>
inline constexpr bool hasDrr = false;
template <typename Rules>
inline constexpr bool hasDrr<Rules, std::void_t<decltype(&Rules::applyDrr)>> =
    true;

} // namespace detail

/// Runs the rules whose roots are elements of the tensor that `op` makes. Only
/// if one of them wins does `view` keep their axes. The others come back at the
/// end, so that the runs share the terms that they find.
template <typename View>
class ElementMatcher {
public:
  ElementMatcher(View &view, mlir::Operation *op, Match &match)
      : view(view), op(op), match(match) {}
  ElementMatcher(const ElementMatcher &) = delete;
  ElementMatcher &operator=(const ElementMatcher &) = delete;
  ~ElementMatcher() {
    if (isKept)
      view.returnToKeptAxes();
  }

  /// If `isRegrouped`, one dimension of the tensor is two axes.
  template <bool isRegrouped, typename Rules>
  void run(Rules rules) {
    if (op->getNumResults() == 0 || op->getNumOperands() == 0 ||
        !llvm::isa<mlir::RankedTensorType>(op->getResult(0).getType()))
      return;
    if (!std::exchange(isKept, true))
      view.keepAxes();
    unsigned before = match.standing();
    if (auto root = isRegrouped ? view.regroupedRoot(op) : view.elementRoot(op))
      rules(view, *root, match);
    if (match.standing() != before)
      isKept = false;
  }

private:
  View &view;
  mlir::Operation *op;
  Match &match;
  bool isKept = false;
};

/// Whether swapping the two operands of `op` changes nothing.
inline bool hasTwinOperands(mlir::Operation *op) {
  return op->getOperand(0) == op->getOperand(1);
}

/// What follows a choice. The alias keeps a lambda from being deduced.
template <typename Signature>
using Next = typename llvm::type_identity<llvm::function_ref<Signature>>::type;

template <typename View = ElementView>
struct RuleSet {
  /// In the order in which they win.
  llvm::ArrayRef<RuleInfo> rules;
  std::function<void(View &, mlir::Operation *, Match &)> match;
  std::function<const Expr *(const Match &, Replacement &)> build;
  /// Whether what matches depends on nothing but the ops that the view visits.
  bool readsOnlyOperands = false;
  /// If its file has DRR patterns too, applies those inside an op.
  mlir::LogicalResult (*applyDrr)(mlir::Operation *, bool &changed) = nullptr;

  /// From a struct that upraise-tblgen has written.
  template <typename Rules>
  static RuleSet of() {
    RuleSet set{Rules::rules, Rules::template match<View>, Rules::build,
                Rules::readsOnlyOperands};
    if constexpr (detail::hasDrr<Rules>)
      set.applyDrr = Rules::applyDrr;
    return set;
  }
};

namespace detail {

class ValueRewrite;
class LoopRewrite;

/// The view that builds the results of rules which match in `View`.
template <bool usesLinalg, typename View>
using BuildingView = std::conditional_t<usesLinalg, ElementView, View>;

template <typename View>
struct RewriteIn {
  static constexpr bool isSsa = std::is_same_v<View, SsaView>;
#ifdef UPRAISE_SSA_ONLY
  static_assert(isSsa, "SSA_ONLY leaves out Linalg: give upraise::SsaView as "
                       "the view, and use no rule that needs Linalg");
#endif
  using Type = std::conditional_t<isSsa, ValueRewrite, LoopRewrite>;
};

template <typename Rules, typename View>
using RewriteFor =
    typename RewriteIn<BuildingView<Rules::usesLinalg, View>>::Type;

} // namespace detail
} // namespace upraise

#endif // UPRAISE_MATCH_RULESET_H
