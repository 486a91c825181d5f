// Decides a formula, with decision diagrams if they are small and else with Z3.

#ifndef UPRAISE_TABLEGEN_PROVE_SOLVER_H
#define UPRAISE_TABLEGEN_PROVE_SOLVER_H

#include "Prove/Circuits.h"

#include <chrono>

namespace upraise::tblgen::proof {

class Solver {
public:
  /// A query gets the steps that a typical core makes in `timeout`.
  Solver(std::chrono::milliseconds timeout, bool usesDiagrams);
  /// Sets `model` if the answer is sat.
  z3::check_result solve(const z3::expr &formula, z3::model &model);
  bool isImpossible(const z3::expr &formula) {
    z3::model unused(context);
    return solve(formula, unused) == z3::unsat;
  }

  z3::context context;
  /// Wider types would only take longer, so the rule's proof ends here.
  bool hasTimedOut = false;

private:
  bool isImpossibleOnBits(const z3::expr &formula, unsigned steps);
  z3::check_result run(const z3::tactic &tactic, unsigned steps,
                       const z3::expr &formula, z3::model &model);

  /// Each query costs time for all that lives in its context, so it has its
  /// own.
  z3::context scratch;
  /// The second is better at hard queries, but takes milliseconds to start.
  z3::tactic quick, thorough;
  unsigned maxSteps;
  bool usesDiagrams;
  /// For formulas in `context`, and for those in `scratch`.
  Circuits circuits{/*splitsChoices=*/true}, scratchCircuits{false};
};

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_SOLVER_H
