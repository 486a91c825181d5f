// The TableGen files that a user gives to a pass, or to the compiler.

#ifndef UPRAISE_LIB_TRANSFORMS_RULEFILES_H
#define UPRAISE_LIB_TRANSFORMS_RULEFILES_H

#include "Interpreter.h"

namespace upraise {

class RuleFiles {
public:
  /// Reports what is wrong with each. It needs no context, so that a pass can
  /// name their dialects before it runs.
  RuleFiles(llvm::ArrayRef<std::string> paths,
            llvm::ArrayRef<std::string> includeDirs);

  void getDependentDialects(mlir::DialectRegistry &registry) const;
  /// Fails if a file has errors, or a rule that cannot run in `context`.
  mlir::LogicalResult checkRunnable(mlir::MLIRContext *context,
                                    bool allowsDrr = false) const;

  /// One set for each file, which refers to it.
  std::vector<RuleSet<>> ruleSets() const;
  /// Likewise, the rules that expand their named ops.
  std::vector<RuleSet<>> definitions() const;
  llvm::ArrayRef<std::shared_ptr<interpreter::LoadedRules>> all() const {
    return files;
  }

private:
  std::vector<std::shared_ptr<interpreter::LoadedRules>> files;
  bool hasErrors = false;
};

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_RULEFILES_H
