// The view that lets a rule on scalar ops match in tensors.
//
// A term is one element of a value. Its op is the scalar op that computes it,
// which the view finds by stepping through block arguments, yields, broadcasts,
// transposes, reshapes, slices, fills and splats. The view only reads the IR,
// and only as far as a matcher asks.

#ifndef UPRAISE_MATCH_ELEMENTVIEW_H
#define UPRAISE_MATCH_ELEMENTVIEW_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/ElementTerm.h"
#include "upraise/Match/detail/Indexings.h"

#include <memory>

namespace upraise {

namespace detail {
class Elements;
} // namespace detail

class ElementView {
public:
  /// It is good until the view starts another match.
  using Term = detail::ElementTerm;

  ElementView();
  ElementView(const ElementView &) = delete;
  ElementView &operator=(const ElementView &) = delete;
  ~ElementView();

  /// An scf.if that only chooses a number shows as an arith.select.
  template <typename OpTy>
  static bool shows(mlir::Operation *op) {
    return detail::showsAs<OpTy>(op);
  }

  /// Adds the dialects that any result may need in this view.
  static void getDependentDialects(mlir::DialectRegistry &registry);

  /// Starts a match at the result of `op`, which gives the axes their meaning.
  Term root(mlir::Operation *op);
  /// Starts a match at what computes an element of the tensor that `op` makes,
  /// if `op` is a linalg op that computes, adds dimensions to a tensor, or has
  /// pieces.
  std::optional<Term> elementRoot(mlir::Operation *op);
  /// The same, with one dimension of that tensor as two axes: where an op along
  /// axes, at most a few ops away, has the one as its axis but not the other.
  std::optional<Term> regroupedRoot(mlir::Operation *op);
  /// Starts a match at what the body of the linalg op `op` yields first.
  Term yielded(mlir::Operation *op);

  Term resolve(const Element &use) const;
  /// `term`, which is of another view, as one of this.
  Term adopt(Term term) const;
  unsigned numOperands(Term term) const;
  /// For a reduction: the combined value, then the initial one.
  Term operand(Term term, unsigned index) const;
  /// The pieces of a splice, or else the operands.
  llvm::SmallVector<Term, 4> partsOf(Term term) const;
  /// Whether two terms are the same number in every iteration, because they are
  /// one element of one value, or are computed alike from such terms.
  bool same(Term a, Term b) const;
  /// Whether each value on the way to the op of `term` has one use.
  bool isUsedOnce(Term term) const;

  /// What `term`, which has an op, folds to. Valid until the next call.
  const Folded &folded(Term term) const;
  std::optional<Constant> constantOf(Term term) const;
  bool isLiteral(Term term, const Literal &literal) const;

  /// The op that `term` combines values with along whole axes, which are then
  /// `axes`. Null if it is no such reduction.
  mlir::Operation *combinerOf(Term term, AxisSet &axes) const;
  template <typename OpTy>
  bool reduces(Term term, AxisSet &axes) const {
    return detail::isOp<OpTy>(combinerOf(term, axes));
  }
  bool isReduction(Term term) const;
  /// Whether `term` is the first of `count` values that a linalg op carries
  /// along whole axes, which are then `axes`.
  bool isRecurrence(Term term, unsigned count, AxisSet &axes) const;
  /// One side of the value `number` of such a recurrence.
  Term carried(Term term, unsigned number, Carried side) const;

  /// Whether `term` is one of `count` pieces, by its position along `axes`.
  bool isSplice(Term term, Arrangement arrangement, unsigned count,
                bool ofOneSize, AxisSet &axes) const;
  bool isSplice(Term term) const;
  Term piece(Term term, unsigned number) const;
  /// Whether `term` is from that half of a tensor, whose element at the present
  /// position is then `whole`.
  bool isHalf(Term term, AxisSet axes, Arrangement arrangement, unsigned number,
              Term &whole) const;

  /// The axes along which `term` may vary.
  AxisSet axesOf(Term term) const;
  /// The axes that `dimensions` of the op of `term` run along.
  AxisSet axesAt(Term term, llvm::ArrayRef<int64_t> dimensions) const;
  /// The number of iterations along `axes`, if it is a constant.
  std::optional<int64_t> staticCount(AxisSet axes) const;
  /// Whether `term` is the number of iterations along `axes`.
  bool isCount(Term term, AxisSet axes) const;
  /// Whether `term` is the index along one axis, or 0 as the index along none.
  bool isIndex(Term term, AxisSet &axes) const;

  /// Keeps the axes of the current match, to come back to after others.
  void keepAxes();
  void returnToKeptAxes();
  /// For a guard on users: a driver then tries again although no op has
  /// changed.
  void noteUsersRead() const;

  detail::Elements &inside() const { return *elements; }

  detail::Indexings indexings;

private:
  std::unique_ptr<detail::Elements> elements;
};

} // namespace upraise

#ifdef UPRAISE_INCLUDES_LINALG
#include "upraise/Match/detail/define/ElementView.h"
#endif

#endif // UPRAISE_MATCH_ELEMENTVIEW_H
