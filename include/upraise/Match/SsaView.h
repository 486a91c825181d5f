// The plain view of IR: a term is a value, and its operands are its op's.

#ifndef UPRAISE_MATCH_SSAVIEW_H
#define UPRAISE_MATCH_SSAVIEW_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/Access.h"
#include "upraise/Match/detail/Indexings.h"
#include "upraise/Match/detail/OpKinds.h"

#include "mlir/IR/Operation.h"

namespace upraise {

class SsaView {
public:
  template <typename OpTy>
  static bool shows(mlir::Operation *op) {
    return detail::isOp<OpTy>(op);
  }

  struct Term {
    mlir::Value value;
    /// Null for a block argument.
    mlir::Operation *op;

    template <typename OpTy>
    bool is() const {
      return shows<OpTy>(op);
    }
    mlir::Type type() const { return getElementTypeOrSelf(value); }
    Element element() const { return {value, Access()}; }
    Element source() const { return element(); }
  };

  /// Adds the dialects that any result may need in this view.
  static void getDependentDialects(mlir::DialectRegistry &registry);

  static Term root(mlir::Operation *op) {
    return {op->getNumResults() > 0 ? op->getResult(0) : mlir::Value(), op};
  }
  static Term rootTerm(mlir::Operation *op) { return root(op); }
  static Term resolve(const Element &element) {
    return {element.value, detail::definingOp(element.value)};
  }
  static Term operand(const Term &term, unsigned index) {
    mlir::Value value = term.op->getOperand(index);
    return {value, detail::definingOp(value)};
  }
  static llvm::SmallVector<Term, 4> partsOf(const Term &term) {
    llvm::SmallVector<Term, 4> parts;
    for (unsigned i = 0; term.op && i < term.op->getNumOperands(); ++i)
      parts.push_back(operand(term, i));
    return parts;
  }
  static bool same(const Term &a, const Term &b) { return a.value == b.value; }

  /// What `term`, which has an op, folds to. Valid until the next call.
  const Folded &folded(Term term);
  std::optional<Constant> constantOf(Term term);
  bool isLiteral(Term term, const Literal &literal);

  static bool isUsedOnce(const Term &term) {
    return term.value && term.value.hasOneUse();
  }
  static void noteUsersRead() {}

  static AxisSet axesAt(const Term &, llvm::ArrayRef<int64_t> dimensions) {
    return AxisSet::of(dimensions);
  }

  // There are no loops to see.
  static std::optional<Term> elementRoot(mlir::Operation *) { return {}; }
  static std::optional<Term> regroupedRoot(mlir::Operation *) { return {}; }
  static bool isRecurrence(const Term &, unsigned, AxisSet &) { return false; }
  static Term carried(const Term &term, unsigned, Carried) { return term; }
  static bool isSplice(const Term &, Arrangement, unsigned, bool, AxisSet &) {
    return false;
  }
  static Term piece(const Term &term, unsigned) { return term; }
  static bool isHalf(const Term &, AxisSet, Arrangement, unsigned, Term &) {
    return false;
  }
  static bool isIndex(const Term &, AxisSet &) { return false; }
  template <typename OpTy>
  static bool reduces(const Term &, AxisSet &) {
    return false;
  }
  static bool isCount(const Term &, AxisSet) { return false; }
  static std::optional<int64_t> staticCount(AxisSet) { return std::nullopt; }
  static AxisSet axesOf(const Term &) { return {}; }
  static bool isReduction(const Term &) { return false; }
  static void keepAxes() {}
  static void returnToKeptAxes() {}

  detail::FoldedAttributes attributes;
  detail::Indexings indexings;
};

} // namespace upraise

#ifdef UPRAISE_INCLUDES_CORE
#include "upraise/Match/detail/define/SsaView.h"
#endif

#endif // UPRAISE_MATCH_SSAVIEW_H
