#include "Sizes/Symbols.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace upraise::compiler;

Poly Symbols::addGiven(int64_t low, int64_t high, int64_t typical) {
  symbols.push_back({Symbol::Kind::Given,
                     {},
                     0,
                     {static_cast<long double>(low), //
                      static_cast<long double>(high)},
                     typical});
  return Poly::variable(symbols.size() - 1);
}

Poly Symbols::derive(Symbol::Kind kind, const Sizes &operands, Range range,
                     int64_t typical) {
  if (range.low == range.high)
    return int64_t(range.low);
  auto found = llvm::find_if(symbols, [&](const Symbol &symbol) {
    return symbol.kind == kind && symbol.operands == operands;
  });
  if (found == symbols.end()) {
    auto bias = int64_t(std::clamp(range.low, -0x1p40L, 0.0L));
    found = symbols.insert(found, {kind,
                                   operands,
                                   bias,
                                   {range.low - bias, range.high - bias},
                                   typical - bias});
  }
  return Poly::variable(found - symbols.begin()) + found->bias;
}

Poly Symbols::quotient(const Poly &dividend, const Poly &divisor) {
  if (auto [whole, rest] = dividend.split(divisor); rest == 0)
    return whole;
  // One symbol then serves (n - 1) / 2 and (n + 1) / 2.
  Poly whole, rest = dividend;
  if (std::optional<int64_t> by = divisor.constant()) {
    whole = llvm::divideFloorSigned(dividend.constantTerm(), *by);
    auto [multiples, others] = (dividend - whole * divisor).split(divisor);
    whole += multiples;
    rest = others;
  }
  Range x = rangeOf(rest), by = rangeOf(divisor);
  Range range{std::floor(std::min(x.low / by.low, x.low / by.high)),
              std::floor(std::max(x.high / by.low, x.high / by.high))};
  return whole +
         derive(Symbol::Kind::Quotient, {rest, divisor}, range,
                llvm::divideFloorSigned(typical(rest), typical(divisor)));
}

Poly Symbols::choice(const Poly &test, const Poly &ifNonNegative,
                     const Poly &other) {
  if (isNonNegative(test) || ifNonNegative == other)
    return ifNonNegative;
  if (isNonNegative(-1 - test))
    return other;
  Range a = rangeOf(ifNonNegative), b = rangeOf(other);
  Range range{std::min(a.low, b.low), std::max(a.high, b.high)};
  Poly lead = ifNonNegative - other;
  if (test == lead || test == lead - 1)
    range.low = std::max(a.low, b.low);
  if (test == 0 - lead || test == -1 - lead)
    range.high = std::min(a.high, b.high);
  return derive(Symbol::Kind::Choice, {test, ifNonNegative, other}, range,
                typical(typical(test) >= 0 ? ifNonNegative : other));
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
