// What ElementView.h declares.

#ifndef UPRAISE_MATCH_DETAIL_DEFINE_ELEMENTVIEW_H
#define UPRAISE_MATCH_DETAIL_DEFINE_ELEMENTVIEW_H

#include "upraise/Match/ElementView.h"
#include "upraise/Match/detail/Elements.h"

// NOLINTBEGIN(misc-definitions-in-headers): see Linkage.h.
namespace upraise {

UPRAISE_DEFINITION bool detail::showsAsSelect(mlir::Operation *op) {
  return isBranchingSelect(op);
}

UPRAISE_DEFINITION void
ElementView::getDependentDialects(mlir::DialectRegistry &registry) {
  registry.insert<mlir::arith::ArithDialect, mlir::linalg::LinalgDialect,
                  mlir::tensor::TensorDialect>();
}

// `make_unique` would fill kilobytes of caches with zeros.
UPRAISE_DEFINITION ElementView::ElementView()
    : elements(new detail::Elements) {}
UPRAISE_DEFINITION ElementView::~ElementView() = default;

UPRAISE_DEFINITION LLVM_ATTRIBUTE_NOINLINE ElementView::Term
ElementView::root(mlir::Operation *op) {
  return elements->root(op);
}

UPRAISE_DEFINITION std::optional<ElementView::Term>
ElementView::elementRoot(mlir::Operation *op) {
  return elements->elementRoot(op);
}

UPRAISE_DEFINITION std::optional<ElementView::Term>
ElementView::regroupedRoot(mlir::Operation *op) {
  return elements->regroupedRoot(op);
}

UPRAISE_DEFINITION ElementView::Term ElementView::yielded(mlir::Operation *op) {
  return elements->yielded(op);
}

UPRAISE_DEFINITION ElementView::Term
ElementView::resolve(const Element &use) const {
  return elements->resolve(use);
}

UPRAISE_DEFINITION ElementView::Term ElementView::adopt(Term term) const {
  return elements->adopt(term);
}

UPRAISE_DEFINITION unsigned ElementView::numOperands(Term term) const {
  return elements->numOperands(term);
}

UPRAISE_DEFINITION LLVM_ATTRIBUTE_NOINLINE ElementView::Term
ElementView::operand(Term term, unsigned index) const {
  return elements->operand(term, index);
}

UPRAISE_DEFINITION llvm::SmallVector<ElementView::Term, 4>
ElementView::partsOf(Term term) const {
  return elements->partsOf(term);
}

UPRAISE_DEFINITION LLVM_ATTRIBUTE_NOINLINE bool
ElementView::same(Term a, Term b) const {
  return elements->same(a, b);
}

UPRAISE_DEFINITION bool ElementView::isUsedOnce(Term term) const {
  return elements->isUsedOnce(term);
}

UPRAISE_DEFINITION LLVM_ATTRIBUTE_NOINLINE const Folded &
ElementView::folded(Term term) const {
  return elements->folded(term);
}

UPRAISE_DEFINITION std::optional<Constant>
ElementView::constantOf(Term term) const {
  return elements->constantOf(term);
}

UPRAISE_DEFINITION LLVM_ATTRIBUTE_NOINLINE bool
ElementView::isLiteral(Term term, const Literal &literal) const {
  return elements->isLiteral(term, literal);
}

UPRAISE_DEFINITION mlir::Operation *
ElementView::combinerOf(Term term, AxisSet &axes) const {
  return elements->combinerOf(term, axes);
}

UPRAISE_DEFINITION bool ElementView::isReduction(Term term) const {
  return elements->isReduction(term);
}

UPRAISE_DEFINITION bool ElementView::isRecurrence(Term term, unsigned count,
                                                  AxisSet &axes) const {
  return elements->isRecurrence(term, count, axes);
}

UPRAISE_DEFINITION ElementView::Term
ElementView::carried(Term term, unsigned number, Carried side) const {
  return elements->carried(term, number, side);
}

UPRAISE_DEFINITION bool ElementView::isSplice(Term term,
                                              Arrangement arrangement,
                                              unsigned count, bool ofOneSize,
                                              AxisSet &axes) const {
  return elements->isSplice(term, arrangement, count, ofOneSize, axes);
}

UPRAISE_DEFINITION ElementView::Term ElementView::piece(Term term,
                                                        unsigned number) const {
  return elements->piece(term, number);
}

UPRAISE_DEFINITION bool ElementView::isHalf(Term term, AxisSet axes,
                                            Arrangement arrangement,
                                            unsigned number,
                                            Term &whole) const {
  return elements->isHalf(term, axes, arrangement, number, whole);
}

UPRAISE_DEFINITION AxisSet ElementView::axesOf(Term term) const {
  return elements->axesOf(term);
}

UPRAISE_DEFINITION AxisSet
ElementView::axesAt(Term term, llvm::ArrayRef<int64_t> dimensions) const {
  return elements->axesAt(term, dimensions);
}

UPRAISE_DEFINITION std::optional<int64_t>
ElementView::staticCount(AxisSet axes) const {
  return elements->staticCount(axes);
}

UPRAISE_DEFINITION bool ElementView::isCount(Term term, AxisSet axes) const {
  return elements->isCount(term, axes);
}

UPRAISE_DEFINITION bool ElementView::isIndex(Term term, AxisSet &axes) const {
  return elements->isIndex(term, axes);
}

UPRAISE_DEFINITION bool ElementView::isSplice(Term term) const {
  return elements->spliceOf(term).has_value();
}

UPRAISE_DEFINITION void ElementView::keepAxes() {
  elements->kept = elements->save();
}

UPRAISE_DEFINITION void ElementView::returnToKeptAxes() {
  elements->restore(std::move(elements->kept));
}

UPRAISE_DEFINITION void ElementView::noteUsersRead() const {
  elements->hasReadUsers = true;
}

} // namespace upraise
// NOLINTEND(misc-definitions-in-headers)

#endif // UPRAISE_MATCH_DETAIL_DEFINE_ELEMENTVIEW_H
