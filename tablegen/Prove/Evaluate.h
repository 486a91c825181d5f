// Runs a term on numbers.

#ifndef UPRAISE_TABLEGEN_PROVE_EVALUATE_H
#define UPRAISE_TABLEGEN_PROVE_EVALUATE_H

#include "Prove/Functions.h"

namespace upraise::tblgen::proof {

/// Each set of axes is one dimension of a small block, and each value has an
/// element for each place in the block.
struct Block {
  unsigned rank = 0, extent = 1;

  unsigned strideOf(unsigned axis) const {
    return axis == 0 ? 1 : extent * strideOf(axis - 1);
  }
  unsigned size() const { return strideOf(rank); }
  unsigned positionOf(unsigned element, unsigned axis) const {
    return element / strideOf(axis) % extent;
  }
  /// The first element of the row along `axis` that `element` is in.
  unsigned startOf(unsigned element, unsigned axis) const {
    return element - positionOf(element, axis) * strideOf(axis);
  }
};

using Elements = std::vector<Real>;
using Sample = std::map<const Term *, Elements>;

class Evaluator {
public:
  Evaluator(const Term *root, Block block);

  /// As compiled code would: each op rounds correctly to its type.
  void rounded(const Sample &sample, Elements &result);
  /// The real function, in long double.
  void quick(const Sample &sample, Elements &result);
  /// The real function, with so many bits that cancellation does no harm.
  void precise(const Sample &sample, Elements &result);

  /// The first op that cannot be run, if any.
  std::string unknownOp;

private:
  struct Step {
    const Term *term;
    enum class Action { Apply, Select, Compare, Fma, Other } action;
    Function function;
    /// For a compare, a bit for each outcome on which it holds.
    unsigned outcomes;
    llvm::SmallVector<unsigned, 3> operands;
  };

  template <typename Arithmetic>
  void run(Arithmetic &numbers, const Sample &sample, Elements &result) const;

  Block block;
  std::vector<Step> steps;
  Elements scratch;
};

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_EVALUATE_H
