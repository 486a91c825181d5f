#include "Prove/Solver.h"

#include <algorithm>
#include <climits>

using namespace upraise::tblgen::proof;

/// Z3's steps, unlike time, do not depend on the machine or its load.
constexpr uint64_t stepsPerMillisecond = 4000;
constexpr unsigned stepsOfQuickTry = 200000, stepsOfDiagrams = 4000000;

static z3::tactic onBits(z3::context &context, const char *engine) {
  z3::tactic tactic(context, "fpa2bv");
  for (const char *name : {"simplify", "ackermannize_bv", "bit-blast", engine})
    tactic = tactic & z3::tactic(context, name);
  return tactic;
}

Solver::Solver(std::chrono::milliseconds timeout, bool usesDiagrams)
    : quick(onBits(scratch, "smt")), thorough(onBits(scratch, "sat")),
      maxSteps(
          std::min<uint64_t>(timeout.count() * stepsPerMillisecond, UINT_MAX)),
      usesDiagrams(usesDiagrams) {
  z3::params plain(scratch);
  plain.set("auto_config", false);
  plain.set("relevancy", 0U);
  quick = with(quick, plain);
}

z3::check_result Solver::run(const z3::tactic &tactic, unsigned steps,
                             const z3::expr &formula, z3::model &model) {
  scratch.set("rlimit", std::to_string(steps).c_str());
  z3::solver solver = tactic.mk_solver();
  solver.add(formula);
  z3::check_result answer = solver.check();
  if (answer == z3::sat) {
    z3::model found = solver.get_model();
    model = z3::model(found, context, z3::model::translate());
  }
  return answer;
}

/// Z3 first spells out its floats. That may add variables, so only "no" counts.
bool Solver::isImpossibleOnBits(const z3::expr &formula, unsigned steps) {
  z3::goal goal(scratch);
  goal.add(formula);
  z3::apply_result parts =
      (z3::tactic(scratch, "fpa2bv") & z3::tactic(scratch, "simplify"))(goal);
  return parts.size() == 1 &&
         scratchCircuits.solve(parts[0].as_expr(), steps, nullptr) == z3::unsat;
}

z3::check_result Solver::solve(const z3::expr &formula, z3::model &model) {
  unsigned steps = std::min(maxSteps, stepsOfDiagrams);
  if (usesDiagrams)
    if (z3::check_result answer = circuits.solve(formula, steps, &model);
        answer != z3::unknown)
      return answer;
  z3::expr simple =
      z3::expr(scratch, Z3_translate(context, formula, scratch)).simplify();
  if (simple.is_false() ||
      (circuits.hasUnknownOp && isImpossibleOnBits(simple, steps)))
    return z3::unsat;
  z3::check_result answer =
      run(quick, std::min(maxSteps, stepsOfQuickTry), simple, model);
  if (answer == z3::unknown)
    answer = run(thorough, maxSteps, simple, model);
  hasTimedOut |= answer == z3::unknown;
  return answer;
}
