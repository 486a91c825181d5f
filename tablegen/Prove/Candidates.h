// The types that are worth trying in a rule.

#ifndef UPRAISE_TABLEGEN_PROVE_CANDIDATES_H
#define UPRAISE_TABLEGEN_PROVE_CANDIDATES_H

#include "Prove/Type.h"
#include "Prove/Variant.h"

#include <set>

namespace upraise::tblgen::proof {

/// The types of most programs, and those that the guards name.
std::set<Type> usualTypesOf(const Variant &variant);

/// Each float, both widths of index, and the integers at which `rule`, whose
/// fragments are inlined, may begin to behave differently.
std::set<Type> rareTypesOf(const Rule &rule);

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_CANDIDATES_H
