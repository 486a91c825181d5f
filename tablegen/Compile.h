// The rule compiler's entry.

#ifndef UPRAISE_TABLEGEN_COMPILE_H
#define UPRAISE_TABLEGEN_COMPILE_H

#include "Dag/Dag.h"

#include "llvm/ADT/ArrayRef.h"

namespace upraise::tblgen {

/// Rules that run as one set.
struct RuleList {
  std::vector<NormalRule> rules;
  Dag dag;

  /// False if a guard is C++, or a rule has several roots. Either may look at
  /// users, and cannot tell the driver that it has.
  bool readsOnlyOperands() const;
};

/// A rule file after all stages but the last. Its parts refer to each other.
struct CompiledRules : RuleList {
  /// The file's name, without directory and extension.
  std::string name;
  /// It, and all that it includes.
  std::vector<std::string> sources;
  RuleFile file;
  /// The rules that expand its named ops.
  RuleList definitions;
};

/// Returns null after reporting each rule that is wrong, on stderr.
std::unique_ptr<CompiledRules>
compileRules(llvm::StringRef path,
             llvm::ArrayRef<std::string> includeDirs = {});

/// The same, for the file that was parsed last.
std::unique_ptr<CompiledRules>
compileRecords(llvm::StringRef name, const llvm::RecordKeeper &records);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_COMPILE_H
