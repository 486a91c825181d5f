// Small facts that the solver finds once, and that make many instances equal.

#ifndef UPRAISE_TABLEGEN_PROVE_LEMMAS_H
#define UPRAISE_TABLEGEN_PROVE_LEMMAS_H

#include "Prove/Instance.h"
#include "Prove/Solver.h"

namespace upraise::tblgen::proof {

class Lemmas {
public:
  Lemmas(Solver &solver, Terms &terms) : solver(solver), terms(terms) {}

  /// Where a guard leaves an input few values, an instance for each of them.
  std::vector<Instance> splitByGuards(const Instance &instance);
  /// Replaces each term below the root by the first one that equals it.
  Instance mergeEqualTerms(const Instance &instance);

private:
  /// A decision tree. A leaf has a term, and any other node an input that tells
  /// the terms below it apart.
  struct Sieve {
    const Term *term = nullptr;
    std::optional<z3::model> input;
    std::map<std::string, std::unique_ptr<Sieve>> byValue;
  };
  using Values = std::optional<std::vector<const Term *>>;

  Values findValues(const Term &guard, const Term &input);
  const Term *sift(const Term *term);
  const Term *findEqual(const Term *term);

  Solver &solver;
  Terms &terms;
  std::map<const Term *, Values> allowedValues;
  std::map<const Term *, const Term *> equals;
  /// By type, and by leaves and what the term equals in ranks.
  std::map<std::pair<Type, std::vector<const Term *>>, const Term *> byRanks;
  /// By type and inputs.
  std::map<std::pair<Type, std::vector<const Term *>>, Sieve> sieves;
};

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_LEMMAS_H
