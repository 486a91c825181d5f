// What rules tell a user about their work.

#ifndef UPRAISE_MATCH_REMARKS_H
#define UPRAISE_MATCH_REMARKS_H

#include "upraise/Match/detail/Versions.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

namespace upraise {

inline remark::RemarkOpts remarkOn(llvm::StringRef rule) {
  return remark::RemarkOpts::name(rule).category("upraise");
}

inline void emitSummary(const std::map<std::string, unsigned> &counts,
                        llvm::StringRef what, mlir::Location loc) {
  mlir::InFlightDiagnostic summary = mlir::emitRemark(loc);
  summary << (counts.empty() ? "nothing " + what : what + ": ");
  llvm::ListSeparator comma;
  for (const auto &[name, count] : counts)
    summary << llvm::StringRef(comma) << name << " x" << count;
}

} // namespace upraise

#endif // UPRAISE_MATCH_REMARKS_H
