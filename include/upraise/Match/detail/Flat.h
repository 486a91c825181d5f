// Sums, products and chains of bitwise ops, matched whatever their order and
// grouping.
//
// The tree of ops is listed once, each inner node along with its leaves. A
// matcher picks parts that do not overlap, so a name can stand for a whole
// subtree, and then checks that only the expected constant is left.

#ifndef UPRAISE_MATCH_DETAIL_FLAT_H
#define UPRAISE_MATCH_DETAIL_FLAT_H

#include "upraise/Match/Constant.h"
#include "upraise/Match/detail/Access.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace upraise {

/// One part of a sum or product, and the parts picked before it.
struct Pick {
  uint32_t before = 0;
  /// `before` and this part.
  uint32_t taken = 0;
  int index = -1;

  /// The start of the search for one more part.
  Pick then() const { return {taken, taken, -1}; }
};

namespace detail {

/// A tree of ops as a list, from which a matcher picks.
template <typename View>
class Parts {
  using Term = typename View::Term;

public:
  /// Past this many parts, a subtree stays one part.
  static constexpr unsigned maxParts = 17;

  const Term &whole() const { return parts[0].term; }

  /// Moves to the next free part that multiplies or adds.
  bool next(Pick &pick) const { return advance(pick, false); }
  /// Moves to the next free part that divides or subtracts.
  bool nextInverse(Pick &pick) const { return advance(pick, true); }
  const Term &operator[](const Pick &pick) const {
    return parts[pick.index].term;
  }

protected:
  struct Part {
    Term term;
    /// A bit for this part and each part inside it.
    uint32_t covers;
    bool inverted;
    /// Whether this inner part of a product changes its sign.
    bool negates = false;
    std::optional<double> constant = std::nullopt;
  };

  Parts(View &view, const Term &root) : view(view) {
    parts.push_back({root, 1, false});
  }

  void addChild(unsigned parent, const Term &term, bool inverts) {
    uint32_t bit = 1U << parts.size();
    for (Part &part : parts)
      if (part.covers & (1U << parent))
        part.covers |= bit;
    parts.push_back({term, bit, parts[parent].inverted != inverts});
  }

  /// Inner parts come first, so that a name takes in no constant needlessly.
  LLVM_ATTRIBUTE_NOINLINE bool advance(Pick &pick, bool inverted) const {
    if (pick.index < 0)
      pick.index = parts.size();
    while (--pick.index >= 0) {
      const Part &part = parts[pick.index];
      if (part.inverted == inverted && (part.covers & pick.before) == 0) {
        pick.taken = pick.before | part.covers;
        return true;
      }
    }
    return false;
  }

  View &view;
  llvm::SmallVector<Part, maxParts> parts;
};

template <typename View, bool isProduct>
class Flat : public Parts<View> {
  using Term = typename View::Term;
  using Parts<View>::view, Parts<View>::parts, Parts<View>::addChild;

public:
  using Parts<View>::whole, Parts<View>::maxParts;

  LLVM_ATTRIBUTE_NOINLINE Flat(View &view, const Term &root)
      : Parts<View>(view, root) {
    for (unsigned i = 0; i < parts.size(); ++i)
      split(i);
  }

  /// Whether what `pick` leaves is `expected`, divided by the number of
  /// iterations along `divisor` if that is given.
  LLVM_ATTRIBUTE_NOINLINE bool
  restIs(const Pick &pick, Literal expected,
         std::optional<AxisSet> divisor = std::nullopt) const {
    std::optional<Rest> rest = fold(pick, divisor);
    if (!rest)
      return false;
    if (divisor) {
      std::optional<int64_t> count = view.staticCount(*divisor);
      if (!count)
        return false;
      rest->value *= double(*count);
      expected = expected.allowingRounding();
    }
    const llvm::fltSemantics *semantics = semanticsOf(whole().type());
    return semantics &&
           expected.matches(rest->value, *semantics, rest->roundings);
  }

  /// Whether `pick` leaves only constants, which then fold to the f64 `number`.
  /// One that the type could not hold is no such number.
  LLVM_ATTRIBUTE_NOINLINE bool restIsNumber(const Pick &pick,
                                            mlir::Attribute &number) const {
    std::optional<AxisSet> none;
    std::optional<Rest> rest = fold(pick, none);
    mlir::Type type = whole().type();
    const llvm::fltSemantics *semantics = rest ? semanticsOf(type) : nullptr;
    if (!semantics || !std::isfinite(nearestIn(*semantics, rest->value)))
      return false;
    number = mlir::FloatAttr::get(mlir::Float64Type::get(type.getContext()),
                                  rest->value);
    return true;
  }

private:
  struct Rest {
    double value = isProduct ? 1 : 0;
    unsigned roundings = 0;
  };

  /// Clears `divisor` if a part that is no constant is its count.
  std::optional<Rest> fold(const Pick &pick,
                           std::optional<AxisSet> &divisor) const {
    Rest rest;
    for (auto [i, part] : llvm::enumerate(parts)) {
      if (pick.taken & (1U << i))
        continue;
      if (part.constant) {
        double value = *part.constant;
        if (isProduct)
          rest.value = part.inverted ? rest.value / value : rest.value * value;
        else
          rest.value += part.inverted ? -value : value;
        ++rest.roundings;
      } else if (part.covers != 1U << i) {
        rest.value = part.negates ? -rest.value : rest.value;
      } else if (divisor && part.inverted &&
                 view.isCount(part.term, *divisor)) {
        divisor.reset();
      } else {
        return std::nullopt;
      }
    }
    return rest;
  }

  bool isZero(const Term &term) const {
    return isLiteral(view, term, Literal::real(0.0)) ||
           isLiteral(view, term, Literal::real(-0.0));
  }

  void split(unsigned index) {
    namespace arith = mlir::arith;
    using Direct = std::conditional_t<isProduct, arith::MulFOp, arith::AddFOp>;
    using Inverse = std::conditional_t<isProduct, arith::DivFOp, arith::SubFOp>;
    const Term term = parts[index].term;
    if (!term.op)
      return;
    if (Folded constant = foldedOf(view, term)) {
      if (constant.semantics)
        parts[index].constant = constant.real;
      return;
    }
    if (parts.size() + 2 > maxParts)
      return;
    if (term.template is<arith::NegFOp>()) {
      parts[index].negates = isProduct;
      addChild(index, view.operand(term, 0), !isProduct);
    } else if (isProduct && term.template is<arith::SubFOp>() &&
               isZero(view.operand(term, 0))) {
      parts[index].negates = true;
      addChild(index, view.operand(term, 1), false);
    } else if (term.template is<Direct>() || term.template is<Inverse>()) {
      addChild(index, view.operand(term, 0), false);
      addChild(index, view.operand(term, 1), term.template is<Inverse>());
    }
  }
};

} // namespace detail

enum class IntegerChain { Sum, Product, And, Or, Xor };

/// Integers wrap, so each grouping gives the same bits.
template <typename View>
class FlatIntegers : public detail::Parts<View> {
  using Term = typename View::Term;
  using Base = detail::Parts<View>;
  using Base::view, Base::parts, Base::addChild;

public:
  LLVM_ATTRIBUTE_NOINLINE FlatIntegers(View &view, const Term &root,
                                       IntegerChain chain)
      : Base(view, root), chain(chain) {
    for (unsigned i = 0; i < parts.size() && parts.size() + 2 <= Base::maxParts;
         ++i) {
      const Term term = parts[i].term;
      bool subtracts =
          chain == IntegerChain::Sum && term.template is<mlir::arith::SubIOp>();
      if (subtracts || isLink(term)) {
        addChild(i, view.operand(term, 0), false);
        addChild(i, view.operand(term, 1), subtracts);
      }
    }
  }

  /// Whether what `pick` leaves is `expected`.
  LLVM_ATTRIBUTE_NOINLINE bool restIs(const Pick &pick,
                                      Literal expected) const {
    std::optional<llvm::APInt> rest = fold(pick);
    return rest && expected.matches(Constant(*rest));
  }

  /// Whether `pick` leaves only constants, which then fold to `number`.
  LLVM_ATTRIBUTE_NOINLINE bool restIsNumber(const Pick &pick,
                                            mlir::Attribute &number) const {
    std::optional<llvm::APInt> rest = fold(pick);
    if (rest)
      number = mlir::IntegerAttr::get(Base::whole().type(), *rest);
    return rest.has_value();
  }

private:
  bool isLink(const Term &term) const {
    namespace arith = mlir::arith;
    return chain == IntegerChain::Sum       ? term.template is<arith::AddIOp>()
           : chain == IntegerChain::Product ? term.template is<arith::MulIOp>()
           : chain == IntegerChain::And     ? term.template is<arith::AndIOp>()
           : chain == IntegerChain::Or      ? term.template is<arith::OrIOp>()
                                            : term.template is<arith::XOrIOp>();
  }

  std::optional<llvm::APInt> fold(const Pick &pick) const {
    mlir::Type type = Base::whole().type();
    if (!type.isIntOrIndex())
      return std::nullopt;
    llvm::APInt rest(detail::widthOf(type), chain == IntegerChain::Product);
    if (chain == IntegerChain::And)
      rest.setAllBits();
    for (auto [i, part] : llvm::enumerate(parts)) {
      if ((pick.taken & (1U << i)) || part.covers != 1U << i)
        continue;
      std::optional<Constant> constant = constantOf(view, part.term);
      if (!constant)
        return std::nullopt;
      const auto &value = std::get<llvm::APInt>(*constant);
      rest = chain == IntegerChain::Sum
                 ? (part.inverted ? rest - value : rest + value)
             : chain == IntegerChain::Product ? rest * value
             : chain == IntegerChain::And     ? rest & value
             : chain == IntegerChain::Or      ? rest | value
                                              : rest ^ value;
    }
    return rest;
  }

  IntegerChain chain;
};

template <typename View>
using FlatProduct = detail::Flat<View, true>;
template <typename View>
using FlatSum = detail::Flat<View, false>;

} // namespace upraise

#endif // UPRAISE_MATCH_DETAIL_FLAT_H
