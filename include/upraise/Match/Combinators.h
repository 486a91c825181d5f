// Patterns as C++ values, with the element view and full backtracking.
//
//   namespace m = upraise::m;
//   m::Capture x, y;
//   auto pattern = m::op<arith::AddFOp>(m::op<math::ExpOp>(x), y);
//   if (m::match(op, pattern))
//     use(x.value(), y.value());
//
// A pattern is an object with match(state, term, next). It calls `next` for
// each way in which it fits `term`, until that returns true.

#ifndef UPRAISE_MATCH_COMBINATORS_H
#define UPRAISE_MATCH_COMBINATORS_H

#include "upraise/Match/ElementView.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace upraise::m {

using Term = ElementView::Term;
using Next = llvm::function_ref<bool()>;
class Capture;
class AxesCapture;

/// A match in progress. Captures are written from it only once all has matched.
struct State {
  /// A term, and the view that holds it.
  using Held = std::pair<Term, const ElementView *>;

  const ElementView *view;
  llvm::SmallVector<std::pair<Capture *, Held>, 8> terms = {};
  llvm::SmallVector<std::pair<AxesCapture *, AxisSet>, 2> axes = {};
};

namespace detail {

template <typename Fit>
struct Pattern {
  Fit match;
  /// The ops that can be at its root. Empty if any can.
  llvm::SmallVector<mlir::TypeID, 2> roots = {};
};

template <typename Fit>
Pattern<Fit> pattern(Fit fit, llvm::ArrayRef<mlir::TypeID> roots = {}) {
  return {std::move(fit), llvm::to_vector<2>(roots)};
}

/// Runs `next` with `key` bound to `value`, or checks an earlier binding.
template <typename List, typename Key, typename Value, typename Same>
bool bind(List &list, Key *key, const Value &value, Same same, Next next) {
  for (const auto &[known, earlier] : list)
    if (known == key)
      return same(earlier, value) && next();
  list.emplace_back(key, value);
  if (next())
    return true;
  list.pop_back();
  return false;
}

} // namespace detail

/// Matches anything. Where it occurs twice, both terms must be the same.
class Capture {
public:
  Capture() = default;
  Capture(const Capture &) = delete;
  Capture &operator=(const Capture &) = delete;

  /// The value as its user names it: in a body, perhaps a block argument.
  mlir::Value value() const { return use; }
  /// Where the view's steps from there end: the tensor, or the op's result.
  const Element &source() const { return definition; }
  /// The op that computes it, or null.
  mlir::Operation *op() const { return computer; }
  explicit operator bool() const { return bool(value()); }

private:
  template <typename P>
  friend bool match(mlir::Operation *, P &&);
  mlir::Value use;
  Element definition;
  mlir::Operation *computer = nullptr;
};

class AxesCapture {
public:
  AxisSet axes;
};

namespace detail {

inline auto lift(Capture &capture) {
  return pattern([&capture](State &state, const Term &term, Next next) {
    const ElementView *view = state.view;
    auto same = [&](const State::Held &a, const State::Held &b) {
      return view->same(a.second == view ? a.first : view->adopt(a.first),
                        b.first);
    };
    return detail::bind(state.terms, &capture, State::Held(term, view), same,
                        next);
  });
}

template <typename Fit>
Pattern<Fit> lift(Pattern<Fit> given) {
  return given;
}

/// Matches `parts`, from the one at `I` on, against `termAt(I)` and so on.
template <size_t I = 0, typename Parts, typename TermAt>
bool matchEach(const Parts &parts, State &state, TermAt termAt, Next next) {
  if constexpr (I == std::tuple_size_v<Parts>)
    return next();
  else
    return std::get<I>(parts).match(state, termAt(I), [&] {
      return matchEach<I + 1>(parts, state, termAt, next);
    });
}

template <typename Parts>
bool matchOperands(const Parts &parts, State &state, const Term &term,
                   bool isSwapped, Next next) {
  return matchEach(
      parts, state,
      [&](unsigned i) {
        return state.view->operand(term, isSwapped ? 1 - i : i);
      },
      next);
}

template <typename CompareOp, typename Predicate, typename Parts>
auto compare(Predicate direct, const Parts &parts) {
  llvm::SmallString<8> name(stringifyEnum(direct));
  if (name.size() == 3 && (name[1] == 'g' || name[1] == 'l'))
    name[1] = name[1] == 'g' ? 'l' : 'g';
  Predicate mirrored =
      mlir::arith::symbolizeEnum<Predicate>(name).value_or(direct);
  return pattern(
      [=](State &state, const Term &term, Next next) {
        auto op = llvm::dyn_cast_if_present<CompareOp>(term.op);
        return op && ((op.getPredicate() == direct &&
                       matchOperands(parts, state, term, false, next)) ||
                      (op.getPredicate() == mirrored &&
                       matchOperands(parts, state, term, true, next)));
      },
      mlir::TypeID::get<CompareOp>());
}

} // namespace detail

inline auto any() {
  return detail::pattern(
      [](State &, const Term &, Next next) { return next(); });
}

/// OpTy with these operands, in either order if it is commutative. With none
/// given, its operands do not matter.
template <typename OpTy, typename... Operands>
auto op(Operands &&...operands) {
  return detail::pattern(
      [parts = std::make_tuple(detail::lift(operands)...)](
          State &state, const Term &term, Next next) {
        constexpr size_t arity = sizeof...(Operands);
        constexpr bool commutes =
            arity == 2 &&
            OpTy::template hasTrait<mlir::OpTrait::IsCommutative>();
        return term.is<OpTy>() &&
               (arity == 0 || state.view->numOperands(term) == arity) &&
               (detail::matchOperands(parts, state, term, false, next) ||
                (commutes && term.op->getOperand(0) != term.op->getOperand(1) &&
                 detail::matchOperands(parts, state, term, true, next)));
      },
      mlir::TypeID::get<OpTy>());
}

/// lhs P rhs, or its mirror image.
template <typename Lhs, typename Rhs>
auto compare(mlir::arith::CmpFPredicate predicate, Lhs &&lhs, Rhs &&rhs) {
  return detail::compare<mlir::arith::CmpFOp>(
      predicate, std::make_tuple(detail::lift(lhs), detail::lift(rhs)));
}
template <typename Lhs, typename Rhs>
auto compare(mlir::arith::CmpIPredicate predicate, Lhs &&lhs, Rhs &&rhs) {
  return detail::compare<mlir::arith::CmpIOp>(
      predicate, std::make_tuple(detail::lift(lhs), detail::lift(rhs)));
}

/// A constant that is scalar, splat, filled or broadcast.
inline auto constant(Literal literal) {
  return detail::pattern([=](State &state, const Term &term, Next next) {
    return isLiteral(*state.view, term, literal) && next();
  });
}
inline auto anyConstant() {
  return detail::pattern([](State &state, const Term &term, Next next) {
    return constantOf(*state.view, term) && next();
  });
}

/// All of `patterns`, on one term. With a capture among them, it names the
/// term.
template <typename... Patterns>
auto allOf(Patterns &&...patterns) {
  auto parts = std::make_tuple(detail::lift(patterns)...);
  llvm::SmallVector<mlir::TypeID, 2> roots;
  std::apply(
      [&](const auto &...part) {
        ((roots = roots.empty() ? part.roots : roots), ...);
      },
      parts);
  return detail::pattern(
      [parts](State &state, const Term &term, Next next) {
        return detail::matchEach(
            parts, state, [&](unsigned) { return term; }, next);
      },
      roots);
}

template <typename... Patterns>
auto oneOf(Patterns &&...patterns) {
  auto parts = std::make_tuple(detail::lift(patterns)...);
  llvm::SmallVector<mlir::TypeID, 2> roots;
  std::apply(
      [&](const auto &...part) {
        if ((!part.roots.empty() && ...))
          (roots.append(part.roots), ...);
      },
      parts);
  return detail::pattern(
      [parts](State &state, const Term &term, Next next) {
        return std::apply(
            [&](const auto &...part) {
              return (part.match(state, term, next) || ...);
            },
            parts);
      },
      roots);
}

/// A term of which `holds(term)` is true.
template <typename Predicate>
auto is(const Predicate &holds) {
  return detail::pattern([=](State &, const Term &term, Next next) {
    return holds(term) && next();
  });
}

/// `inner`, or one of Casts applied to it.
template <typename... Casts, typename Inner>
auto maybeCast(Inner &&inner) {
  return oneOf(op<Casts>(inner)..., inner);
}

/// `value`, combined by OpTy from `init` along `axes` of the root.
template <typename OpTy, typename Value, typename Init>
auto reduce(Value &&value, AxesCapture &axes, Init &&init) {
  return detail::pattern(
      [parts = std::make_tuple(detail::lift(value), detail::lift(init)),
       &axes](State &state, const Term &term, Next next) {
        AxisSet found;
        return state.view->reduces<OpTy>(term, found) &&
               detail::bind(state.axes, &axes, found, std::equal_to<>(), [&] {
                 return detail::matchOperands(parts, state, term, false, next);
               });
      });
}

/// Whether `pattern` fits `root`. Only if so are its captures set.
template <typename P>
bool match(mlir::Operation *root, P &&pattern) {
  ElementView view;
  State state{&view};
  // A view of a body lasts only as long as the search.
  return pattern.match(state, view.root(root), [&] {
    for (const auto &[capture, found] : state.terms) {
      capture->use = found.first.element().value;
      capture->definition = found.first.source();
      capture->computer = found.first.op;
    }
    for (const auto &[capture, found] : state.axes)
      capture->axes = found;
    return true;
  });
}

/// Several patterns, of which only those that can have the root's op are tried.
class Matcher {
public:
  /// `action` runs when `pattern` fits. It may return false to pass its turn.
  template <typename Fit, typename Action>
  Matcher &add(const detail::Pattern<Fit> &pattern, const Action &action) {
    unsigned index = cases.size();
    cases.push_back([pattern, action = action](mlir::Operation *root) mutable {
      if constexpr (std::is_void_v<decltype(action(root))>)
        return match(root, pattern) && (action(root), true);
      else
        return match(root, pattern) && action(root);
    });
    for (mlir::TypeID root : pattern.roots) {
      Cases &own = byRoot.try_emplace(root, forAnyRoot).first->second;
      if (!llvm::is_contained(own, index))
        own.push_back(index);
    }
    if (pattern.roots.empty()) {
      forAnyRoot.push_back(index);
      for (auto &entry : byRoot)
        entry.second.push_back(index);
    }
    return *this;
  }

  /// Tries the patterns in the order in which they were added.
  bool operator()(mlir::Operation *root) const {
    auto own = byRoot.find(root->getName().getTypeID());
    return llvm::any_of(own == byRoot.end() ? forAnyRoot : own->second,
                        [&](unsigned index) { return cases[index](root); });
  }

private:
  using Cases = llvm::SmallVector<unsigned, 4>;
  std::vector<std::function<bool(mlir::Operation *)>> cases;
  llvm::DenseMap<mlir::TypeID, Cases> byRoot;
  Cases forAnyRoot;
};

} // namespace upraise::m

#endif // UPRAISE_MATCH_COMBINATORS_H
