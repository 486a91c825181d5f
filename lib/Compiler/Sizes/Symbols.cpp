#include "Sizes/Symbols.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace upraise::compiler;

Poly Symbols::addGiven(std::string name, int64_t low, int64_t high,
                       int64_t typical) {
  symbols.push_back({Symbol::Kind::Given,
                     {},
                     0,
                     {static_cast<long double>(low), //
                      static_cast<long double>(high)},
                     typical,
                     std::nullopt,
                     std::move(name)});
  return Poly::variable(symbols.size() - 1);
}

Poly Symbols::derive(Symbol symbol) {
  const auto [low, high] = symbol.range;
  int64_t typical = symbol.typical;
  if (low == high)
    return int64_t(low);
  auto found = llvm::find_if(symbols, [&](const Symbol &other) {
    return other.kind == symbol.kind && other.operands == symbol.operands &&
           other.formula == symbol.formula;
  });
  if (found == symbols.end()) {
    symbol.bias = int64_t(std::clamp(low, -0x1p40L, 0.0L));
    symbol.range = {low - symbol.bias, high - symbol.bias};
    symbol.typical -= symbol.bias;
    found = symbols.insert(found, symbol);
  }
  Poly value = Poly::variable(found - symbols.begin()) + found->bias;
  // A buffer gets room for the positive terms of its size, bias and all.
  constexpr int64_t leastBias = -256;
  if (found->bias >= leastBias)
    return value;
  auto positivePart = [&](const Poly &x, long double most, int64_t usual) {
    return derive({Symbol::Kind::Choice,
                   {x, x, 0},
                   0,
                   {0, std::max(most, 0.0L)},
                   std::max<int64_t>(usual, 0)});
  };
  Poly above = positivePart(value, high, typical);
  return above - positivePart(0 - value, -low, -typical);
}

/// With what `isNonNegative` knows.
static Symbols::Range tightRange(const Symbols &symbols, const Poly &size) {
  Symbols::Range range = symbols.rangeOf(size);
  if (range.low < 0 && symbols.isNonNegative(size))
    range.low = 0;
  return range;
}

Poly Symbols::quotient(const Poly &dividend, const Poly &divisor) {
  if (auto [whole, rest] = dividend.split(divisor); rest == 0)
    return whole;
  // One symbol then serves (n - 1) / 2 and (n + 1) / 2, and is never negative.
  Poly whole, rest = dividend;
  if (std::optional<int64_t> by = divisor.constant()) {
    for (const auto &[factor, variables] : dividend.terms())
      if (variables.empty() || factor < 0 || factor % *by == 0)
        whole += Poly({llvm::divideFloorSigned(factor, *by), variables});
    rest = dividend - whole * divisor;
  }
  Range x = tightRange(*this, rest), by = rangeOf(divisor);
  Range range{std::floor(std::min(x.low / by.low, x.low / by.high)),
              std::floor(std::max(x.high / by.low, x.high / by.high))};
  return whole +
         derive({Symbol::Kind::Quotient,
                 {rest, divisor},
                 0,
                 range,
                 llvm::divideFloorSigned(
                     typical(rest), std::max<int64_t>(typical(divisor), 1))});
}

Poly Symbols::choice(const Poly &test, const Poly &ifNonNegative,
                     const Poly &other) {
  if (isNonNegative(test) || ifNonNegative == other)
    return ifNonNegative;
  if (isNonNegative(-1 - test))
    return other;
  Range a = tightRange(*this, ifNonNegative), b = tightRange(*this, other);
  Range range{std::min(a.low, b.low), std::max(a.high, b.high)};
  Poly lead = ifNonNegative - other;
  if (test == lead || test == lead - 1)
    range.low = std::max(a.low, b.low);
  if (test == 0 - lead || test == -1 - lead)
    range.high = std::min(a.high, b.high);
  return derive({Symbol::Kind::Choice,
                 {test, ifNonNegative, other},
                 0,
                 range,
                 typical(typical(test) >= 0 ? ifNonNegative : other)});
}

Poly Symbols::wholePart(const Formula &formula) {
  auto positivePart = [&](const Formula &x) {
    auto whole = [](double value) {
      return std::trunc(std::clamp<long double>(value, 0, INT64_MAX));
    };
    Formula::Bounds all = x.bounds([&](const Poly &size) {
      Range range = tightRange(*this, size);
      return Formula::Bounds{double(range.low), double(range.high)};
    });
    Formula::Bounds usual = x.bounds([&](const Poly &size) {
      return Formula::Bounds{double(typical(size)), double(typical(size))};
    });
    return derive({Symbol::Kind::Computed,
                   {},
                   0,
                   {whole(all.low), whole(all.high)},
                   int64_t(whole(usual.low)),
                   x});
  };
  Poly above = positivePart(formula);
  return above - positivePart({Formula::Kind::Subtract,
                               {Formula::ofConstant(0), formula}});
}

Symbols::Range Symbols::rangeOf(const Poly &size) const {
  Range total{0, 0};
  for (const Poly::Term &term : size.terms()) {
    long double atLow = term.factor, atHigh = term.factor;
    for (unsigned variable : term.variables) {
      atLow *= symbols[variable].range.low;
      atHigh *= symbols[variable].range.high;
    }
    total.low += std::min(atLow, atHigh);
    total.high += std::max(atLow, atHigh);
  }
  if (size.hasNoNegativeTerm() || !size.isModerate())
    return total;
  // The terms of n - 4 * (n / 4) do not vary apart. To see that, write a
  // quotient as (dividend - remainder) / divisor.
  for (const Poly::Term &term : llvm::reverse(size.terms())) {
    if (term.variables.size() != 1)
      continue;
    const Symbol &symbol = symbols[term.variables[0]];
    if (symbol.kind != Symbol::Kind::Quotient ||
        !symbol.operands[1].constant() || !symbol.operands[0].isModerate())
      continue;
    int64_t by = symbol.operands[1].constantTerm(),
            most = term.factor * (by - 1);
    Range scaled =
        rangeOf((size - Poly(term)) * by + symbol.operands[0] * term.factor);
    long double low = scaled.low - std::max<int64_t>(most, 0),
                high = scaled.high - std::min<int64_t>(most, 0);
    return {std::max(total.low, std::ceil(low / by)),
            std::min(total.high, std::floor(high / by))};
  }
  return total;
}

bool Symbols::isNonNegative(const Poly &size) const {
  auto fromLowest = [&](unsigned variable) {
    return Poly::variable(variable) + int64_t(symbols[variable].range.low);
  };
  auto isRemainderOf = [&](const auto &entry) {
    const Symbol &symbol = entry.value();
    return symbol.kind == Symbol::Kind::Quotient &&
           size == symbol.operands[0] -
                       (Poly::variable(entry.index()) + symbol.bias) *
                           symbol.operands[1];
  };
  return rangeOf(size).low >= 0 ||
         llvm::any_of(llvm::enumerate(symbols), isRemainderOf) ||
         size.substitute(fromLowest).hasNoNegativeTerm();
}

int64_t Symbols::typical(const Poly &size) const {
  return size
      .substitute([&](unsigned id) -> Poly { return symbols[id].typical; })
      .constantTerm();
}
