// Stage 5: the DAG and the results as C++.

#ifndef UPRAISE_TABLEGEN_EMIT_EMIT_H
#define UPRAISE_TABLEGEN_EMIT_EMIT_H

#include "Dag/Dag.h"

#include "llvm/Support/raw_ostream.h"

namespace upraise::tblgen {

/// Writes a header that defines the rule set `structName`.
void emitRuleSet(const std::vector<NormalRule> &rules, const DagNode &dag,
                 llvm::StringRef structName, llvm::raw_ostream &os);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_EMIT_EMIT_H
