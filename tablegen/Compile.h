// The rule compiler's entry.

#ifndef UPRAISE_TABLEGEN_COMPILE_H
#define UPRAISE_TABLEGEN_COMPILE_H

#include "llvm/Support/LogicalResult.h"
#include "llvm/Support/raw_ostream.h"

namespace llvm {
class RecordKeeper;
} // namespace llvm

namespace upraise::tblgen {

/// Writes the rules of Name.td as the struct NameRules, or reports each rule
/// that is wrong.
llvm::LogicalResult compileRules(const llvm::RecordKeeper &records,
                                 llvm::raw_ostream &os);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_COMPILE_H
