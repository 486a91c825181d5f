#include "Sizes/Poly.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace upraise::compiler {

static bool precedes(const Poly::Term &a, const Poly::Term &b) {
  return a.variables.size() != b.variables.size()
             ? a.variables.size() < b.variables.size()
             : a.variables < b.variables;
}

Poly::Poly(const Term &term) { add(term); }

void Poly::add(const Term &term) {
  Term *place = llvm::lower_bound(sum, term, precedes);
  if (place != sum.end() && place->variables == term.variables)
    place->factor += term.factor;
  else
    place = sum.insert(place, term);
  if (place->factor == 0)
    sum.erase(place);
}

std::optional<int64_t> Poly::constant() const {
  if (!sum.empty() && !sum.back().variables.empty())
    return std::nullopt;
  return constantTerm();
}

int64_t Poly::constantTerm() const {
  return !sum.empty() && sum[0].variables.empty() ? sum[0].factor : 0;
}

bool Poly::hasNoNegativeTerm() const {
  return llvm::all_of(sum, [](const Term &term) { return term.factor > 0; });
}

bool Poly::isModerate() const {
  constexpr int64_t limit = int64_t(1) << 31;
  return llvm::all_of(sum, [](const Term &term) {
    return term.factor > -limit && term.factor < limit;
  });
}

bool Poly::uses(unsigned variable) const {
  return llvm::any_of(sum, [&](const Term &term) {
    return llvm::is_contained(term.variables, variable);
  });
}

int64_t Poly::content() const {
  int64_t divisor = 0;
  for (const Term &term : sum)
    divisor = std::gcd(divisor, term.factor);
  return divisor;
}

Poly Poly::substitute(llvm::function_ref<Poly(unsigned)> valueOf) const {
  Poly result;
  for (const Term &term : sum) {
    Poly value = term.factor;
    for (unsigned variable : term.variables)
      value *= valueOf(variable);
    result += value;
  }
  return result;
}

std::pair<Poly, Poly> Poly::split(const Poly &divisor) const {
  if (divisor.sum.empty())
    return {0, *this};
  const Term &lead = divisor.sum.back();
  Poly whole, rest, left = *this;
  while (!left.sum.empty()) {
    Term term = left.sum.back();
    if (term.factor % lead.factor != 0 ||
        !std::includes(term.variables.begin(), term.variables.end(),
                       lead.variables.begin(), lead.variables.end())) {
      rest.add(left.sum.pop_back_val());
      continue;
    }
    term.factor /= lead.factor;
    for (unsigned variable : lead.variables)
      term.variables.erase(llvm::find(term.variables, variable));
    whole.add(term);
    left = left - Poly(term) * divisor;
  }
  return {whole, rest};
}

Poly Poly::roundedUp(int64_t unit) const {
  Poly result;
  for (const Term &term : sum)
    result.add(
        {llvm::divideCeilSigned(term.factor, unit) * unit, term.variables});
  return result;
}

Poly operator+(const Poly &a, const Poly &b) {
  Poly result = a;
  for (const Poly::Term &term : b.sum)
    result.add(term);
  return result;
}

Poly operator*(const Poly &a, const Poly &b) {
  Poly result;
  for (const Poly::Term &x : a.sum) {
    for (const Poly::Term &y : b.sum) {
      Poly::Term term{x.factor * y.factor, x.variables};
      term.variables.append(y.variables);
      llvm::sort(term.variables);
      result.add(term);
    }
  }
  return result;
}

bool operator<(const Poly &a, const Poly &b) {
  return std::lexicographical_compare(
      a.sum.begin(), a.sum.end(), b.sum.begin(), b.sum.end(),
      [](const Poly::Term &x, const Poly::Term &y) {
        return std::tie(x.factor, x.variables) <
               std::tie(y.factor, y.variables);
      });
}

bool operator==(const Poly &a, const Poly &b) {
  return llvm::equal(a.sum, b.sum, [](const auto &x, const auto &y) {
    return x.factor == y.factor && x.variables == y.variables;
  });
}

Poly product(llvm::ArrayRef<Poly> factors) {
  Poly result = 1;
  for (const Poly &factor : factors)
    result *= factor;
  return result;
}

Poly envelope(const Poly &a, const Poly &b) {
  Poly result = a, excess = b - a;
  for (const Poly::Term &term : excess.terms())
    if (term.factor > 0)
      result += Poly(term);
  return result;
}

} // namespace upraise::compiler
