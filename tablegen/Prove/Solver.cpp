#include "Prove/Solver.h"

using namespace upraise::tblgen::proof;
double dbgT, dbgMax; int dbgN; //DBG

Solver::Solver(std::chrono::milliseconds timeout) : tactic(scratch, "fpa2bv") {
  for (const char *name : {"simplify", "ackermannize_bv", "bit-blast", "sat"})
    tactic = tactic & z3::tactic(scratch, name);
  tactic = try_for(tactic, timeout.count());
}

z3::check_result Solver::solve(const z3::expr &formula, z3::model &model) {
  auto t0 = std::chrono::steady_clock::now(); //DBG
  z3::expr simple =
      z3::expr(scratch, Z3_translate(context, formula, scratch)).simplify();
  if (simple.is_false())
    return z3::unsat;
  z3::solver solver = tactic.mk_solver();
  solver.add(simple);
  z3::check_result answer = solver.check();
  { double d = std::chrono::duration<double>(std::chrono::steady_clock::now()-t0).count(); dbgT+=d; dbgN++; if (d>dbgMax) dbgMax=d; } //DBG
  if (answer == z3::sat) {
    z3::model found = solver.get_model();
    model = z3::model(found, context, z3::model::translate());
  }
  hasTimedOut |= answer == z3::unknown;
  return answer;
}
