// A term of the element view. It is two words, and so is passed in registers.

#ifndef UPRAISE_MATCH_DETAIL_ELEMENTTERM_H
#define UPRAISE_MATCH_DETAIL_ELEMENTTERM_H

#include "upraise/Match/detail/Access.h"
#include "upraise/Match/detail/OpKinds.h"

#include "llvm/ADT/PointerIntPair.h"

namespace mlir::arith {
class SelectOp;
} // namespace mlir::arith

namespace upraise::detail {

/// An element as its user names it, and where the steps from there end.
struct Trail {
  Element use, definition;
};

/// Whether `op` is an scf.if that chooses between two numbers or vectors, both
/// of which can be computed whatever its condition is.
bool showsAsSelect(mlir::Operation *op);

template <typename OpTy>
bool showsAs(mlir::Operation *op) {
  if constexpr (std::is_same_v<OpTy, mlir::arith::SelectOp>)
    if (op && op->getNumRegions() == 2)
      return showsAsSelect(op);
  return isOp<OpTy>(op);
}

/// A value as a whole, or a trail that the view holds until its next match.
class ElementTerm {
public:
  ElementTerm() = default;
  ElementTerm(mlir::Value value, mlir::Operation *op)
      : op(op), subject(value.getAsOpaquePointer(), false) {}
  ElementTerm(Trail *trail, mlir::Operation *op)
      : op(op), subject(trail, true) {}

  template <typename OpTy>
  bool is() const {
    return showsAs<OpTy>(op);
  }
  mlir::Type type() const { return element().type(); }
  Element element() const {
    return subject.getInt() ? trail()->use : Element{whole(), Access()};
  }
  Element source() const {
    return subject.getInt() ? trail()->definition : Element{whole(), Access()};
  }
  explicit operator bool() const { return subject.getOpaqueValue(); }

  /// Null for a value as a whole.
  Trail *trail() const {
    return subject.getInt() ? static_cast<Trail *>(subject.getPointer())
                            : nullptr;
  }
  /// For a term without a trail.
  mlir::Value whole() const {
    return mlir::Value::getFromOpaquePointer(subject.getOpaqueValue());
  }

  /// The op that computes it. Null for a leaf or a reduction.
  mlir::Operation *op = nullptr;

private:
  llvm::PointerIntPair<void *, 1, bool> subject;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_ELEMENTTERM_H
