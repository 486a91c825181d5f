// What SsaView.h declares.

#ifndef UPRAISE_MATCH_DETAIL_DEFINE_SSAVIEW_H
#define UPRAISE_MATCH_DETAIL_DEFINE_SSAVIEW_H

#include "upraise/Match/SsaView.h"
#include "upraise/Match/detail/Fold.h"

// NOLINTBEGIN(misc-definitions-in-headers): see Linkage.h.
namespace upraise {

UPRAISE_DEFINITION void
SsaView::getDependentDialects(mlir::DialectRegistry &registry) {
  registry.insert<mlir::arith::ArithDialect>();
}

UPRAISE_DEFINITION LLVM_ATTRIBUTE_NOINLINE const Folded &
SsaView::folded(Term term) {
  return detail::foldAnew(*this, term);
}

UPRAISE_DEFINITION std::optional<Constant> SsaView::constantOf(Term term) {
  return detail::fold(*this, term, detail::maxFoldDepth);
}

UPRAISE_DEFINITION LLVM_ATTRIBUTE_NOINLINE bool
SsaView::isLiteral(Term term, const Literal &literal) {
  if (!term.op)
    return false;
  const Folded &constant = detail::foldAnew(*this, term);
  return constant && literal.matches(constant);
}

} // namespace upraise
// NOLINTEND(misc-definitions-in-headers)

#endif // UPRAISE_MATCH_DETAIL_DEFINE_SSAVIEW_H
