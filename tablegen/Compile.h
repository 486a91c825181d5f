// The rule compiler's entry.

#ifndef UPRAISE_TABLEGEN_COMPILE_H
#define UPRAISE_TABLEGEN_COMPILE_H

#include "Dag/Dag.h"
#include "Rule/Source.h"

#include "llvm/ADT/ArrayRef.h"

namespace upraise::tblgen {

namespace drr {
struct PatternSet;
} // namespace drr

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
  /// Null unless it has DRR patterns.
  std::shared_ptr<const drr::PatternSet> drr;
};

enum class OnDeprecated { None, Warn, Error };

struct CompileOptions : ParseOptions {
  /// What becomes of a DRR pattern that uses a deprecated record.
  OnDeprecated onDeprecated = OnDeprecated::Warn;
};

/// Returns null after reporting each rule that is wrong, on stderr.
std::unique_ptr<CompiledRules>
compileRules(llvm::StringRef path, llvm::ArrayRef<std::string> includeDirs = {},
             const CompileOptions &options = {});

/// The same, for the file that was parsed last.
std::unique_ptr<CompiledRules>
compileRecords(llvm::StringRef name, const llvm::RecordKeeper &records,
               const CompileOptions &options = {});

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_COMPILE_H
