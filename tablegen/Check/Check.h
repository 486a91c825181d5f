// Stage 3: what holds of the rules as a set.

#ifndef UPRAISE_TABLEGEN_CHECK_CHECK_H
#define UPRAISE_TABLEGEN_CHECK_CHECK_H

#include "Normalize/Normalize.h"

namespace upraise::tblgen {

/// Reports each rule that gives an op an integer for a float, or the reverse,
/// or that has the wrong number of results.
void checkTypes(const std::vector<NormalRule> &rules);

/// Sorts `rules` into the order in which they win: by priority, by the number
/// of ops that they match, by their other tests, and then as they were defined.
/// If `firstRuleWins`, only the first and the last of these count.
void sortBySpecificity(std::vector<NormalRule> &rules, bool firstRuleWins);

/// Reports each of the sorted `rules` that can never fire, or that ties with
/// another on some input although ties are not allowed.
void checkOverlaps(const std::vector<NormalRule> &rules, bool allowsTies);

/// Reports rules whose results lead back to their own patterns.
void checkCircles(const std::vector<NormalRule> &rules);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_CHECK_CHECK_H
