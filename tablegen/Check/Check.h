// Stage 3: what holds of the rules as a set.

#ifndef UPRAISE_TABLEGEN_CHECK_CHECK_H
#define UPRAISE_TABLEGEN_CHECK_CHECK_H

#include "Normalize/Normalize.h"

namespace upraise::tblgen {

/// Sorts `rules` into the order in which they win: by the number of ops that
/// they match, then by their other tests, then as they were defined.
void sortBySpecificity(std::vector<NormalRule> &rules);

/// Reports each rule that has the same pattern as an earlier one.
void checkDuplicates(const std::vector<NormalRule> &rules);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_CHECK_CHECK_H
