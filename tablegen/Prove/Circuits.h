// Decides formulas on bits with decision diagrams. Compares, sums and choices
// have small ones, which the many variants of a rule share.

#ifndef UPRAISE_TABLEGEN_PROVE_CIRCUITS_H
#define UPRAISE_TABLEGEN_PROVE_CIRCUITS_H

#include "Prove/Diagrams.h"

#include <z3++.h>

#include <unordered_map>

namespace upraise::tblgen::proof {

class Circuits {
public:
  /// `splitsChoices` pays where each choice is a select of a rule, and not in
  /// the long chains that Z3 makes of floats.
  explicit Circuits(bool splitsChoices) : splitsChoices(splitsChoices) {}

  /// Unknown if `formula` takes more than `steps`, or has an op that is not on
  /// bits. Adds a solution to `model`, if it is given and there is one.
  z3::check_result solve(const z3::expr &formula, unsigned steps,
                         z3::model *model);
  /// Whether the last formula had such an op.
  bool hasUnknownOp = false;

private:
  /// The lowest comes first. A condition is one bit.
  using Bits = std::vector<Edge>;

  const Bits *bitsOf(const z3::expr &value);
  Bits variable(const z3::expr &value);
  Bits apply(const z3::expr &value, const std::vector<const Bits *> &operands);
  Bits combine(Z3_decl_kind op, const Bits &a, const Bits &b);
  Bits add(const Bits &a, const Bits &b, Edge carry);
  Bits multiply(const Bits &a, const Bits &b);
  Bits shift(Z3_decl_kind op, Bits bits, const Bits &amount);
  Edge isEqual(const Bits &a, const Bits &b);
  Edge isLess(const Bits &a, const Bits &b, bool isSigned);
  void addSolution(Edge edge, z3::model &model) const;

  bool splitsChoices;
  Diagrams diagrams;
  std::vector<z3::expr> variables;
  /// By Z3's id, which stays taken while the expression is held.
  std::unordered_map<unsigned, std::pair<z3::expr, Bits>> known;
};

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_CIRCUITS_H
