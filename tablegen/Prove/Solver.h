// Z3, set up for formulas on bits.

#ifndef UPRAISE_TABLEGEN_PROVE_SOLVER_H
#define UPRAISE_TABLEGEN_PROVE_SOLVER_H

#include <z3++.h>

#include <chrono>

namespace upraise::tblgen::proof {

class Solver {
public:
  explicit Solver(std::chrono::milliseconds timeout);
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
  /// Each query costs time for all that lives in its context, so it has its own.
  z3::context scratch;
  z3::tactic tactic;
};

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_SOLVER_H
