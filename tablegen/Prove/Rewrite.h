// Steps from an instance to a goal: another instance that implies it, and that
// is easier or the same for many. Only a goal's proof counts, never its
// failure.

#ifndef UPRAISE_TABLEGEN_PROVE_REWRITE_H
#define UPRAISE_TABLEGEN_PROVE_REWRITE_H

#include "Prove/Instance.h"

namespace upraise::tblgen::proof {

/// Replaces each term, operands first, by what `change` makes of a copy that
/// has the new operands. Nothing if two terms would become one although they
/// may differ in a NaN's bits, a zero's sign or being known as a constant.
std::optional<Instance>
rewrite(const Instance &instance,
        llvm::function_ref<const Term *(const Term &old, Term copy)> change);

/// Marks the inputs that are no poison in any counterexample.
Instance withoutIdlePoison(const Instance &instance, Terms &terms);

/// Gives each index the integer type of its width.
Instance withoutIndex(const Instance &instance, Terms &terms);

/// Adds and subtracts exactly converted integers before their conversion.
Instance withIntegerSums(const Instance &instance, Terms &terms);

/// Puts an input in the place of each float product or quotient that both
/// sides compute, and of what both make of it. Nothing if there is none.
std::optional<Instance> withSharedFloatsAsInputs(const Instance &instance,
                                                 Terms &terms);

/// Where both sides end in the same float arithmetic, the operands in which
/// they differ.
Instance withoutSharedEnd(Instance instance);

/// If floats are only compared and chosen, the same in a Type::ranks.
std::optional<Instance> withRanks(const Instance &instance, Terms &terms);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_REWRITE_H
