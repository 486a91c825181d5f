// Advice for the mistakes that authors of rules often make.

#ifndef UPRAISE_TABLEGEN_RULE_SLIPS_H
#define UPRAISE_TABLEGEN_RULE_SLIPS_H

#include "llvm/Support/SourceMgr.h"

namespace llvm {
class Record;
class RecordKeeper;
} // namespace llvm

namespace upraise::tblgen {

/// For an error of TableGen's parser. Empty if there is none to give.
std::string adviceOn(const llvm::SMDiagnostic &error,
                     const llvm::RecordKeeper &records);

/// For a record that has no meaning where a rule has put it. It is empty, or
/// starts with a semicolon.
std::string adviceOn(const llvm::Record &misplaced);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_SLIPS_H
