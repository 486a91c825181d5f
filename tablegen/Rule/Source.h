// Parses a rule file.

#ifndef UPRAISE_TABLEGEN_RULE_SOURCE_H
#define UPRAISE_TABLEGEN_RULE_SOURCE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/LogicalResult.h"

#include <string>
#include <vector>

namespace llvm {
class RecordKeeper;
} // namespace llvm

namespace upraise::tblgen {

struct ParseOptions {
  /// Defined for `#ifdef`.
  std::vector<std::string> macros;
  /// Whether to read the file as mlir-tblgen would: `includeDirs` come first,
  /// and records keep their names unless it uses our language.
  bool isDropIn = false;
};

/// Looks for includes beside the file, in `includeDirs`, and among our files
/// and MLIR's. Leaves the text in TableGen's global SrcMgr, where errors find
/// it.
llvm::LogicalResult parseRuleFile(llvm::StringRef path,
                                  llvm::ArrayRef<std::string> includeDirs,
                                  llvm::RecordKeeper &records,
                                  const ParseOptions &options = {});

/// The files that the last parse has read.
std::vector<std::string> parsedFiles();

std::string shippedPatternsDir();
/// Where our rule files and MLIR's are.
std::vector<std::string> standardIncludeDirs();

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_SOURCE_H
