// The rule files that a user gives to the model compiler. A rule in them
// raises, fuses or chooses a kernel, and runs at the stage that does so.

#ifndef UPRAISE_LIB_TRANSFORMS_GIVENRULES_H
#define UPRAISE_LIB_TRANSFORMS_GIVENRULES_H

#include "HostGuard.h"
#include "upraise/Match/RuleSet.h"

namespace upraise {

namespace interpreter {
class LoadedRules;
} // namespace interpreter

struct GivenRule {
  /// A rule fuses if it names a GroupKind or a guard of the tool.
  enum class Job { Raise, Fuse, Choose };

  Job job;
  const RuleInfo *info;
  mlir::Location loc;
  /// What it chooses.
  std::string kernel = {};
  llvm::SmallVector<int64_t> parameters = {};

  mlir::InFlightDiagnostic error() const;
};

class GivenRules {
public:
  /// Returns nothing after reporting why a file cannot be used. `guards` must
  /// outlive the result.
  static std::optional<GivenRules> load(llvm::ArrayRef<std::string> paths,
                                        llvm::ArrayRef<HostGuard> guards,
                                        mlir::MLIRContext *context);

  llvm::ArrayRef<GivenRule> rules() const { return all; }
  /// One for each file that has such rules. They refer to this object.
  llvm::SmallVector<RuleSet<>, 1> setsFor(GivenRule::Job job) const;
  /// The rules that expand their named ops.
  llvm::SmallVector<RuleSet<>, 1> definitions() const;

private:
  std::vector<std::shared_ptr<interpreter::LoadedRules>> files;
  std::vector<GivenRule> all;
  std::vector<std::pair<GivenRule::Job, RuleSet<>>> sets;
};

} // namespace upraise

#endif // UPRAISE_LIB_TRANSFORMS_GIVENRULES_H
