// What the code from upraise-tblgen is written against.

#ifndef UPRAISE_MATCH_RULESET_H
#define UPRAISE_MATCH_RULESET_H

#include "upraise/Match/Flat.h"
#include "upraise/Match/Match.h"
#include "upraise/Match/Replacement.h"

#endif // UPRAISE_MATCH_RULESET_H
