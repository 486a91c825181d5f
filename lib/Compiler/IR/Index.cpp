#include "IR/Index.h"

#include <numeric>

using namespace mlir;
using namespace upraise::compiler;
using Kind = IndexSpace::Variable::Kind;

Indices upraise::compiler::laneOf(ArrayRef<Index> at, const Poly &lane) {
  return llvm::map_to_vector<0>(at, [&](const Index &index) {
    return Index{index.base + lane * index.step};
  });
}

Poly IndexSpace::addVariable(const Poly &extent) {
  Poly last = highest(extent - 1);
  if (last == 0)
    return 0;
  variables.push_back({last});
  return Poly::variable(maxSymbols + variables.size() - 1);
}

Indices IndexSpace::anywhere(ArrayRef<Poly> sizes) {
  return llvm::map_to_vector<0>(
      sizes, [&](const Poly &size) { return Index{addVariable(size)}; });
}

Poly IndexSpace::intern(const Variable &wanted) {
  auto found = llvm::find_if(variables, [&](const Variable &each) {
    return each.kind == wanted.kind && each.dividend == wanted.dividend &&
           each.divisor == wanted.divisor;
  });
  if (found == variables.end())
    found = variables.insert(found, wanted);
  return Poly::variable(maxSymbols + (found - variables.begin()));
}

bool IndexSpace::dependsOn(const Poly &index, const Poly &free) const {
  return llvm::any_of(index.terms(), [&](const Poly::Term &term) {
    return llvm::any_of(term.variables, [&](unsigned id) {
      return Poly::variable(id) == free ||
             (id >= maxSymbols && dependsOn(variable(id).dividend, free));
    });
  });
}

Poly IndexSpace::highest(const Poly &index) const {
  Poly bound;
  for (const Poly::Term &term : index.terms())
    bound += Poly(term).substitute([&](unsigned id) -> Poly {
      if (id < maxSymbols)
        return Poly::variable(id);
      return term.factor > 0 ? variable(id).highest : 0;
    });
  return bound;
}

bool IndexSpace::isNonNegative(const Poly &index) const {
  return (0 - highest(0 - index)).hasNoNegativeTerm();
}

Poly IndexSpace::recombine(Poly index) const {
  // The later a remainder, the further inside the earlier ones it is.
  for (size_t i = variables.size(); i-- > 1;) {
    const Variable &rest = variables[i];
    unsigned id = maxSymbols + i, quotient = id - 1;
    if (rest.kind != Kind::Remainder || !index.uses(id))
      continue;
    Poly joined = index.substitute([&](unsigned each) {
      return each == id
                 ? rest.dividend - Poly::variable(quotient) * rest.divisor
                 : Poly::variable(each);
    });
    if (!joined.uses(quotient))
      index = joined;
  }
  return index;
}

std::optional<std::pair<Index, Index>>
IndexSpace::divide(const Index &index, const Poly &divisor, int64_t lanes) {
  // index = whole * divisor + rest
  Index whole, rest;
  std::tie(whole.base, rest.base) = index.base.split(divisor);
  if (lanes > 1)
    std::tie(whole.step, rest.step) = index.step.split(divisor);
  if (std::optional<int64_t> by = divisor.constant()) {
    Poly others = rest.base;
    for (const Poly::Term &term : others.terms()) {
      if (term.factor > 0 && !term.variables.empty())
        continue;
      Poly carry({llvm::divideFloorSigned(term.factor, *by), term.variables});
      whole.base += carry;
      rest.base = rest.base - carry * divisor;
    }
  } else if (!isNonNegative(rest.base)) {
    whole.base = 0;
    rest.base = index.base;
  }

  Poly spread = rest.step * (lanes - 1);
  if (!isNonNegative(spread))
    return std::nullopt;
  if (isNonNegative(rest.base) &&
      isNonNegative(divisor - 1 - rest.base - spread))
    return std::pair(whole, rest);

  // rest = unit * coarse + fine, and the lanes must stay within one unit.
  int64_t constant = rest.base.constantTerm();
  int64_t unit = std::gcd((rest.base - constant).content(), divisor.content());
  int64_t fine = llvm::mod(constant, unit);
  if (spread.constant().value_or(unit) + fine >= unit)
    return std::nullopt;
  Poly coarse = (rest.base - fine).split(unit).first;
  Poly units = divisor.split(unit).first;
  if (units == 1)
    return std::pair(whole + Index{coarse}, Index{fine, rest.step});
  auto [fits, over] = highest(coarse).split(units);
  Poly most = over.constant() && units.constant()
                  ? fits + llvm::divideFloorSigned(over.constantTerm(),
                                                   units.constantTerm())
              : over == -1 ? fits - 1
                           : highest(coarse);
  whole.base += intern({most, Kind::Quotient, coarse, units});
  rest.base =
      intern({highest(units - 1), Kind::Remainder, coarse, units}) * unit +
      fine;
  return std::pair(whole, rest);
}

std::pair<Poly, Poly> IndexSpace::divide(const Poly &index,
                                         const Poly &divisor) {
  auto [whole, rest] = *divide(Index{index}, divisor, 1);
  return {whole.base, rest.base};
}

std::optional<Index> IndexSpace::apply(AffineExpr expr, ArrayRef<Index> loops,
                                       int64_t lanes) {
  if (auto dimension = dyn_cast<AffineDimExpr>(expr))
    return loops[dimension.getPosition()];
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return Index{constant.getValue()};
  auto binary = cast<AffineBinaryOpExpr>(expr);
  std::optional<Index> lhs = apply(binary.getLHS(), loops, lanes);
  std::optional<Index> rhs = apply(binary.getRHS(), loops, lanes);
  if (!lhs || !rhs)
    return std::nullopt;
  if (expr.getKind() == AffineExprKind::Add)
    return *lhs + *rhs;
  if (expr.getKind() == AffineExprKind::Mul)
    return *lhs * rhs->base;
  if (expr.getKind() == AffineExprKind::CeilDiv)
    lhs->base += rhs->base - 1;
  auto parts = divide(*lhs, rhs->base, lanes);
  if (!parts)
    return std::nullopt;
  return expr.getKind() == AffineExprKind::Mod ? parts->second : parts->first;
}

std::optional<Indices> IndexSpace::apply(AffineMap map, ArrayRef<Index> loops,
                                         int64_t lanes) {
  Indices indices;
  for (AffineExpr expr : map.getResults()) {
    std::optional<Index> index = apply(expr, loops, lanes);
    if (!index)
      return std::nullopt;
    indices.push_back(*index);
  }
  return indices;
}

std::optional<Indices> IndexSpace::reshape(ArrayRef<Index> indices,
                                           ArrayRef<Poly> from,
                                           ArrayRef<Poly> to, int64_t lanes) {
  Indices result(to.size());
  // A dimension that both shapes end in needs no arithmetic.
  while (!from.empty() && !to.empty() && from.back() == to.back()) {
    result[to.size() - 1] = indices[from.size() - 1];
    from = from.drop_back();
    to = to.drop_back();
  }
  Index position;
  for (auto [index, size] : llvm::zip(indices, from))
    position = position * size + index;
  position.base = recombine(position.base);

  const Poly *outermost = llvm::find_if(to, [](auto &n) { return n != 1; });
  for (size_t i = to.size(); i-- > 0;) {
    if (&to[i] == outermost) {
      result[i] = position;
      break;
    }
    auto parts = divide(position, to[i], lanes);
    if (!parts)
      return std::nullopt;
    std::tie(position, result[i]) = *parts;
  }
  return result;
}

Indices IndexSpace::delinearize(const Poly &position, ArrayRef<Poly> sizes) {
  return *reshape(Index{position}, product(sizes), sizes, 1);
}

std::optional<Index> IndexSpace::offset(ArrayRef<Index> indices,
                                        ArrayRef<Poly> sizes,
                                        const Layout &layout, int64_t lanes) {
  Sizes strides = layout.strides(sizes);
  Index total;
  for (auto [dimension, index] : llvm::enumerate(indices)) {
    if (!layout.hasPanels() || int64_t(dimension) != layout.panelled) {
      total = total + index * strides[dimension];
      continue;
    }
    auto parts = divide(index, layout.panelWidth, lanes);
    if (!parts)
      return std::nullopt;
    total = total + parts->first * strides[dimension] + parts->second;
  }
  total.base = recombine(total.base);
  return total;
}
