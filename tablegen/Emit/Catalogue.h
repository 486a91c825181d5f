// The catalogue, with what is known about each rule.

#ifndef UPRAISE_TABLEGEN_EMIT_CATALOGUE_H
#define UPRAISE_TABLEGEN_EMIT_CATALOGUE_H

#include "Emit/Emit.h"

namespace upraise::tblgen {

/// Lines of Markdown for some of the rules.
using RuleNotes = std::map<const Origin *, std::string>;

void emitCatalogueWithNotes(const CompiledRules &compiled,
                            const RuleNotes &notes, llvm::raw_ostream &os);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_EMIT_CATALOGUE_H
