#include "Graph/Index.h"

#include <numeric>

using namespace mlir;
using namespace upraise::compiler;

SmallVector<AffineExpr> upraise::compiler::termsOf(AffineExpr expr) {
  if (expr.getKind() != AffineExprKind::Add)
    return {expr};
  auto sum = cast<AffineBinaryOpExpr>(expr);
  SmallVector<AffineExpr> terms = termsOf(sum.getLHS());
  terms.append(termsOf(sum.getRHS()));
  return terms;
}

AffineExpr IndexSpace::addVariable(int64_t extent) {
  if (extent == 1)
    return constant(0).base;
  lowest.push_back(0);
  highest.push_back(extent - 1);
  return getAffineDimExpr(lowest.size() - 1, context);
}

Index IndexSpace::constant(int64_t value) const {
  return {getAffineConstantExpr(value, context)};
}

std::optional<int64_t> IndexSpace::bound(AffineExpr expr, bool isUpper) const {
  return getBoundForAffineExpr(expr, lowest.size(), 0, lowest, highest,
                               isUpper);
}

bool IndexSpace::isNonNegative(AffineExpr expr) const {
  return bound(expr, /*isUpper=*/false).value_or(-1) >= 0;
}

Index IndexSpace::simplify(Index index) const {
  return {simplifyAffineExpr(index.base, lowest.size(), 0), index.step};
}

std::optional<std::pair<Index, Index>>
IndexSpace::divide(Index index, int64_t divisor, int64_t lanes) const {
  // index = whole * divisor + rest
  Index whole = constant(0), rest = constant(0);
  for (AffineExpr term : termsOf(simplify(index).base)) {
    if (term.isMultipleOf(divisor))
      whole.base = whole.base + term.floorDiv(divisor);
    else
      rest.base = rest.base + term;
  }
  if (index.step % divisor == 0)
    whole.step = index.step / divisor;
  else
    rest.step = index.step;

  int64_t spread = (lanes - 1) * rest.step;
  if (spread < 0)
    return std::nullopt;
  if (isNonNegative(rest.base) &&
      bound(rest.base, /*isUpper=*/true).value_or(divisor) + spread < divisor)
    return std::pair(whole, rest);
  // Lanes that start at a multiple of their spread cross no multiple of it.
  if (spread >= std::gcd(rest.base.getLargestKnownDivisor(), divisor))
    return std::nullopt;
  whole.base = whole.base + rest.base.floorDiv(divisor);
  rest.base = rest.base % divisor;
  return std::pair(whole, rest);
}

std::optional<Index> IndexSpace::apply(AffineExpr expr, ArrayRef<Index> loops,
                                       int64_t lanes) const {
  if (auto dimension = dyn_cast<AffineDimExpr>(expr))
    return loops[dimension.getPosition()];
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return Index{expr};
  std::optional<Index> lhs = apply(binary.getLHS(), loops, lanes);
  std::optional<Index> rhs = apply(binary.getRHS(), loops, lanes);
  if (!lhs || !rhs)
    return std::nullopt;
  if (expr.getKind() == AffineExprKind::Add)
    return *lhs + *rhs;

  int64_t factor = cast<AffineConstantExpr>(rhs->base).getValue();
  if (expr.getKind() == AffineExprKind::Mul)
    return *lhs * factor;
  if (expr.getKind() == AffineExprKind::CeilDiv)
    lhs = *lhs + constant(factor - 1);
  auto parts = divide(*lhs, factor, lanes);
  if (!parts)
    return std::nullopt;
  return expr.getKind() == AffineExprKind::Mod ? parts->second : parts->first;
}

std::optional<Indices> IndexSpace::apply(AffineMap map, ArrayRef<Index> loops,
                                         int64_t lanes) const {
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
                                           ArrayRef<int64_t> from,
                                           ArrayRef<int64_t> to,
                                           int64_t lanes) const {
  Index position = constant(0);
  for (auto [index, size] : llvm::zip(indices, from))
    position = position * size + index;

  Indices result(to.size(), constant(0));
  const int64_t *outermost = llvm::find_if(to, [](int64_t n) { return n > 1; });
  for (size_t i = to.size(); i-- > 0;) {
    if (&to[i] == outermost) {
      result[i] = simplify(position);
      break;
    }
    auto parts = divide(position, to[i], lanes);
    if (!parts)
      return std::nullopt;
    std::tie(position, result[i]) = *parts;
  }
  return result;
}

std::optional<Index> IndexSpace::offset(ArrayRef<Index> indices,
                                        ArrayRef<int64_t> shape,
                                        const Layout &layout,
                                        int64_t lanes) const {
  SmallVector<int64_t> strides = layout.strides(shape);
  Index total = constant(0);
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
  return simplify(total);
}
