// For trials, in which a failure is an answer and no error.

#ifndef UPRAISE_MATCH_DETAIL_QUIET_H
#define UPRAISE_MATCH_DETAIL_QUIET_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Threading.h"

namespace upraise::detail {

/// Swallows this thread's diagnostics. Other threads keep theirs.
class Quiet {
public:
  explicit Quiet(mlir::MLIRContext *context)
      : handler(context,
                [this, thread = llvm::get_threadid()](mlir::Diagnostic &) {
                  if (thread != llvm::get_threadid())
                    return mlir::failure();
                  heard = true;
                  return mlir::success();
                }) {}

  Quiet(const Quiet &) = delete;
  Quiet &operator=(const Quiet &) = delete;

  bool hasHeardAny() const { return heard; }

private:
  bool heard = false;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace upraise::detail

#endif // UPRAISE_MATCH_DETAIL_QUIET_H
