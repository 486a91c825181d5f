// Combinators for a linalg op as a whole, generic or named.
//
//   auto matmul = m::allOf(
//       m::indexing("mk,kn->mn"), m::iterators("ppr"), m::input(0, a),
//       m::input(1, b), m::yields(m::op<arith::AddFOp>(
//           m::accumulator(), m::op<arith::MulFOp>(m::inputElement(0),
//           m::inputElement(1)))));

#ifndef UPRAISE_MATCH_STRUCTURED_H
#define UPRAISE_MATCH_STRUCTURED_H

#include "upraise/Match/Combinators.h"
#include "upraise/Match/detail/Step.h"

namespace upraise::m {
namespace detail {

using mlir::linalg::LinalgOp;

inline LinalgOp structuredOpOf(const Term &term) {
  mlir::Value value = term.element().value;
  if (term.element().access.isKnown() && value &&
      llvm::isa<mlir::BlockArgument>(value) && !term.element().isTensor())
    value = upraise::detail::leaveBody(term.element())
                .value_or(term.element())
                .value;
  return llvm::dyn_cast_if_present<LinalgOp>(value ? value.getDefiningOp()
                                                   : term.op);
}

template <typename Predicate>
auto structured(const Predicate &holds) {
  return is([=](const Term &term) {
    LinalgOp op = structuredOpOf(term);
    return op && holds(op);
  });
}

template <typename Operand>
auto operandOf(bool isInit, unsigned index, Operand &&operand) {
  return pattern([=, part = lift(operand)](State &state, const Term &term,
                                           Next next) {
    LinalgOp op = structuredOpOf(term);
    if (!op || index >= (isInit ? op.getNumDpsInits() : op.getNumDpsInputs()))
      return false;
    mlir::Value value =
        op->getOperand(index + (isInit ? op.getNumDpsInputs() : 0));
    return part.match(state, state.view->resolve({value, Access()}), next);
  });
}

inline auto bodyArgument(bool isInit, unsigned index) {
  return is([=](const Term &term) {
    auto argument = llvm::dyn_cast<mlir::BlockArgument>(term.element().value);
    auto op = argument
                  ? llvm::dyn_cast<LinalgOp>(argument.getOwner()->getParentOp())
                  : nullptr;
    return op &&
           index < (isInit ? op.getNumDpsInits() : op.getNumDpsInputs()) &&
           argument.getArgNumber() ==
               index + (isInit ? op.getNumDpsInputs() : 0);
  });
}

inline bool hasIndexing(LinalgOp op, llvm::StringRef spec) {
  auto [inputs, outputs] = spec.split("->");
  llvm::SmallVector<llvm::StringRef> terms;
  inputs.split(terms, ',');
  if (int64_t(terms.size()) != op.getNumDpsInputs())
    return false;
  outputs.split(terms, ',');
  std::string letters(op.getNumLoops(), ' ');
  auto fits = [&](char letter, mlir::AffineExpr index) {
    auto loop = llvm::dyn_cast<mlir::AffineDimExpr>(index);
    if (loop && letters[loop.getPosition()] == ' ' &&
        !llvm::is_contained(letters, letter))
      letters[loop.getPosition()] = letter;
    return loop && letters[loop.getPosition()] == letter;
  };
  return llvm::equal(terms, op.getIndexingMapsArray(),
                     [&](llvm::StringRef term, mlir::AffineMap map) {
                       return llvm::equal(term.trim(), map.getResults(), fits);
                     });
}

} // namespace detail

/// The loops, in order: 'p' for a parallel one and 'r' for a reduction.
inline auto iterators(std::string kinds) {
  return detail::structured([kinds = std::move(kinds)](detail::LinalgOp op) {
    return llvm::equal(
        kinds, op.getIteratorTypesArray(), [](char letter, auto kind) {
          return letter ==
                 (kind == mlir::utils::IteratorType::parallel ? 'p' : 'r');
        });
  });
}

/// The indexing maps as an einsum, such as "mk,kn->mn", in any order of loops.
inline auto indexing(std::string spec) {
  return detail::structured([spec = std::move(spec)](detail::LinalgOp op) {
    return detail::hasIndexing(op, spec);
  });
}

template <typename Operand>
auto input(unsigned index, Operand &&operand) {
  return detail::operandOf(/*isInit=*/false, index, operand);
}
template <typename Operand>
auto init(unsigned index, Operand &&operand) {
  return detail::operandOf(/*isInit=*/true, index, operand);
}

/// What the body yields for its only result, seen from the op's own loops.
template <typename Body>
auto yields(Body &&body) {
  return detail::pattern(
      [part = detail::lift(body)](State &state, const Term &term, Next next) {
        detail::LinalgOp op = detail::structuredOpOf(term);
        if (!op || op.getNumDpsInits() != 1)
          return false;
        ElementView inside;
        Term yielded = inside.yielded(op);
        const ElementView *outside = std::exchange(state.view, &inside);
        bool fits = part.match(state, yielded, [&] {
          state.view = outside;
          bool goesOn = next();
          state.view = &inside;
          return goesOn;
        });
        state.view = outside;
        return fits;
      });
}

/// Inside `yields`: the body's argument for an input, or for the init.
inline auto inputElement(unsigned index) {
  return detail::bodyArgument(false, index);
}
inline auto accumulator() { return detail::bodyArgument(true, 0); }

} // namespace upraise::m

#endif // UPRAISE_MATCH_STRUCTURED_H
