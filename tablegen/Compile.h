// The rule compiler's entry.

#ifndef UPRAISE_TABLEGEN_COMPILE_H
#define UPRAISE_TABLEGEN_COMPILE_H

#include "Dag/Dag.h"

#include "llvm/ADT/ArrayRef.h"

namespace upraise::tblgen {

/// A rule file after all stages but the last. Its parts refer to each other.
struct CompiledRules {
  /// The file's name, without directory and extension.
  std::string name;
  /// It, and all that it includes.
  std::vector<std::string> sources;
  RuleFile file;
  std::vector<NormalRule> rules;
  Dag dag;

  /// False if a guard looks at a value's users, or is C++ and so may.
  bool readsOnlyOperands() const;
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
