// The question for the solver: is there an input on which the result does
// something that the source cannot?

#ifndef UPRAISE_TABLEGEN_PROVE_QUERY_H
#define UPRAISE_TABLEGEN_PROVE_QUERY_H

#include "Prove/Instance.h"
#include "Prove/Symbolic.h"

namespace upraise::tblgen::proof {

struct SymbolicValue {
  z3::expr bits, isPoison;
};

/// Whether the bits are equal, or both a NaN.
z3::expr isSame(Type type, const z3::expr &a, const z3::expr &b);

class Query {
public:
  /// The ops of the source, of the result, or those that both share.
  struct Side {
    std::map<const Term *, SymbolicValue> values;
    z3::expr isUndefined;
    z3::expr_vector choices;
  };

  Query(z3::context &context, const Instance &instance);

  z3::context &context;
  const Instance &instance;
  Side shared, source, target;
  /// True where the conditions hold.
  z3::expr isAssumed;
  /// True for a counterexample.
  z3::expr isWrong;
  /// All that a counterexample gives a value. The rest has no known meaning.
  z3::expr_vector variables;
  /// The constants that C++ gives to the result.
  z3::expr_vector unknowns;
  std::vector<const Term *> inputs;
  /// Why there is no query, if there is none.
  std::string gap;

private:
  z3::expr variable(const Term &term, const char *role, const z3::sort &sort);
  SymbolicValue encodeLeaf(const Term &term);
  SymbolicValue encodeOp(const Term &term, Side &side);
  void encode(llvm::ArrayRef<const Term *> roots, Side &side);
  z3::expr holds(const Term &condition);
  z3::expr differs();
};

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_QUERY_H
