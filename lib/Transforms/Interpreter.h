// Runs rules that were compiled at run time.

#ifndef UPRAISE_LIB_TRANSFORMS_INTERPRETER_H
#define UPRAISE_LIB_TRANSFORMS_INTERPRETER_H

#include "Program.h"

namespace upraise::interpreter {

/// What `rule`, which has matched, puts in its root's place.
const Expr *buildResult(const tblgen::NormalRule &rule, const Match &match,
                        Replacement &r);

/// A rule file, ready to run.
class LoadedRules {
public:
  /// Returns null after reporting why the file cannot be used. It loads
  /// dialects, so a pass takes the three steps below instead.
  static std::shared_ptr<LoadedRules>
  load(llvm::StringRef path, llvm::ArrayRef<std::string> includeDirs,
       mlir::MLIRContext *context, llvm::ArrayRef<HostGuard> guards = {});

  /// Returns null after reporting what is wrong with the file.
  static std::shared_ptr<LoadedRules>
  read(llvm::StringRef path, llvm::ArrayRef<std::string> includeDirs);
  /// Adds the dialects that the rules create ops of.
  void getDependentDialects(mlir::DialectRegistry &registry) const;
  /// Reports each rule that cannot run in `context`. No DRR pattern can.
  mlir::LogicalResult checkRunnable(mlir::MLIRContext *context,
                                    bool allowsDrr = false) const;

  /// It refers to this object.
  RuleSet<> ruleSet() const;
  /// The rules that expand its named ops.
  RuleSet<> definitions() const;
  /// Only the rules at the positions for which `takes` is true.
  RuleSet<> subset(llvm::function_ref<bool(unsigned)> takes);
  /// For profiles: whether `op` can be the root of a rule.
  bool canStart(unsigned rule, mlir::Operation *op) const;
  llvm::ArrayRef<tblgen::NormalRule> rules() const { return compiled->rules; }
  /// Its DRR, or null.
  const tblgen::drr::PatternSet *patterns() const {
    return compiled->drr.get();
  }
  llvm::ArrayRef<RuleInfo> infos() const { return table; }

private:
  std::unique_ptr<tblgen::CompiledRules> compiled;
  llvm::ArrayRef<HostGuard> hostGuards;
  std::deque<tblgen::Dag> subsets;
  /// Of the rules, of the definitions, and of each subset.
  std::deque<Program> programs;
  std::deque<std::string> locations;
  std::vector<RuleInfo> table, definitionsTable;
};

mlir::Location locationOf(const tblgen::Origin &origin,
                          mlir::MLIRContext *context);

} // namespace upraise::interpreter

#endif // UPRAISE_LIB_TRANSFORMS_INTERPRETER_H
