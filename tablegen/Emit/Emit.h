// Stage 5: the compiled rules as text.

#ifndef UPRAISE_TABLEGEN_EMIT_EMIT_H
#define UPRAISE_TABLEGEN_EMIT_EMIT_H

#include "Compile.h"

#include "llvm/Support/raw_ostream.h"

namespace upraise::tblgen {

/// A header that defines the rules of Name.td as the struct NameRules.
void emitRuleSet(const CompiledRules &compiled, llvm::raw_ostream &os);
/// The same, without a guard against a second inclusion. `withDrr` makes the
/// struct run the file's DRR too, through a `populateDrr` that it only
/// declares.
void emitRuleStruct(const CompiledRules &compiled, llvm::raw_ostream &os,
                    bool withDrr = false);
/// A call of the macro UPRAISE_KERNEL for each kernel that the file declares.
void emitKernels(const CompiledRules &compiled, llvm::raw_ostream &os);
/// The DAG, for Graphviz.
void emitPicture(const CompiledRules &compiled, llvm::raw_ostream &os);
void emitStatistics(const CompiledRules &compiled, llvm::raw_ostream &os);
/// Each rule, in Markdown.
void emitCatalogue(const CompiledRules &compiled, llvm::raw_ostream &os);
/// A Make rule by which `target` depends on the sources.
void emitDependencies(const CompiledRules &compiled, llvm::StringRef target,
                      llvm::raw_ostream &os);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_EMIT_EMIT_H
