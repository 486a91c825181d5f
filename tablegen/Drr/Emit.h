// What `-gen-rewriters` writes.

#ifndef UPRAISE_TABLEGEN_DRR_EMIT_H
#define UPRAISE_TABLEGEN_DRR_EMIT_H

#include "Compile.h"

#include "llvm/Support/raw_ostream.h"

namespace upraise::tblgen::drr {

/// A class for each pattern, and `populateWithGenerated`, which adds those and
/// the file's rules. It reports C++ that has a placeholder for nothing.
void emitRewriters(const CompiledRules &compiled, llvm::raw_ostream &os);

/// What `emitRuleSet` writes, and then the `populateDrr` that it has declared.
void emitRuleSetWithPatterns(const CompiledRules &compiled,
                             llvm::raw_ostream &os);

/// The C++ by which patterns share a DAG. Each file gets a copy, so that it
/// needs no header of ours.
extern const llvm::StringLiteral sharingCode;

} // namespace upraise::tblgen::drr

#endif // UPRAISE_TABLEGEN_DRR_EMIT_H
