// All that the steps of any rule call, for a tool that runs rules it has
// loaded.

#ifndef UPRAISE_MATCH_STEPS_H
#define UPRAISE_MATCH_STEPS_H

#include "upraise/Match/RuleSet.h"
#include "upraise/Match/detail/Arguments.h"
#include "upraise/Match/detail/Flat.h"
#include "upraise/Match/detail/StructuredSteps.h"

#endif // UPRAISE_MATCH_STEPS_H
