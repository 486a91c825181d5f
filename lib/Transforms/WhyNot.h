// Tells how far the rules got on an op that none of them rewrote.

#ifndef UPRAISE_LIB_TRANSFORMS_WHYNOT_H
#define UPRAISE_LIB_TRANSFORMS_WHYNOT_H

#include "Interpreter.h"

namespace upraise::interpreter {

struct Miss {
  /// Of a rule or a DRR pattern, and the ops that it has in all.
  const tblgen::Origin *origin;
  unsigned numOps;
  mlir::Operation *root;
  /// The ops and the tests that matched, on the attempt that got furthest.
  unsigned ops = 0, tests = 0;
  /// The first test that failed then, or why a whole match did not fire.
  std::string reason = {};
  std::optional<mlir::Location> place = {};
  bool isWhole = false;
  /// The rule would name a linalg op that needs no name, or is far from one.
  bool isIdle = false;
  /// If an indexing failed: how far the op's is from it.
  unsigned distance = 0;

  /// Whether so much matched that the idiom was probably meant.
  bool isNear() const {
    return !isIdle && (isWhole || (ops >= 2 && 2 * ops >= numOps));
  }
};

/// The rules that have `op` at their root, the closest first. If `only` is not
/// empty, just the rule of that name.
std::vector<Miss> findMisses(llvm::ArrayRef<std::shared_ptr<LoadedRules>> files,
                             mlir::Operation *op, const RuleFilter &filter,
                             mlir::Operation *scope, llvm::StringRef only = "");

/// The part of that for the DRR of one file.
void addMissesOfDrr(const LoadedRules &file, mlir::Operation *op,
                    llvm::StringRef only, std::vector<Miss> &misses);
bool hasPattern(llvm::ArrayRef<std::shared_ptr<LoadedRules>> files,
                llvm::StringRef name);

void sortByCloseness(std::vector<Miss> &misses);

/// A remark at its root, with notes at the place of the failure and at the
/// rule.
void explain(const Miss &miss);

} // namespace upraise::interpreter

#endif // UPRAISE_LIB_TRANSFORMS_WHYNOT_H
