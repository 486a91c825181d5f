// Lets us mend the files that TableGen's parser includes.

#ifndef UPRAISE_TABLEGEN_RULE_INCLUDES_H
#define UPRAISE_TABLEGEN_RULE_INCLUDES_H

#include "Rule/Files.h"

#include "llvm/Support/SourceMgr.h"
#include "llvm/TableGen/Parser.h"

namespace upraise::tblgen {

/// `TableGenParseFile`, which gets each included file from `files`.
bool parseThrough(RuleFiles &files, llvm::SourceMgr &sources,
                  llvm::RecordKeeper &records);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_INCLUDES_H
