// Where the bulk of the matcher is compiled.
//
// The public headers only declare it, and the files in define/ define it. With
// UPRAISE_MATCH_LIBRARY, which the CMake targets set, lib/Match/ has compiled
// those once. Without it the headers include them, and nothing is to be linked.
// UPRAISE_SSA_ONLY then leaves out those that need Linalg.

#ifndef UPRAISE_MATCH_DETAIL_LINKAGE_H
#define UPRAISE_MATCH_DETAIL_LINKAGE_H

#ifdef UPRAISE_MATCH_LIBRARY
#define UPRAISE_DEFINITION
#else
#define UPRAISE_DEFINITION inline
#define UPRAISE_INCLUDES_CORE
#ifndef UPRAISE_SSA_ONLY
#define UPRAISE_INCLUDES_LINALG
#endif
#endif

#endif // UPRAISE_MATCH_DETAIL_LINKAGE_H
