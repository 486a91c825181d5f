// What ODS says about every op of a file, whether or not a rule names it.

#ifndef UPRAISE_TABLEGEN_RULE_OPFACTS_H
#define UPRAISE_TABLEGEN_RULE_OPFACTS_H

#include "llvm/ADT/StringMap.h"

#include <optional>
#include <string>
#include <vector>

namespace upraise::tblgen {

/// The names of an op's operands that share an element type. The empty name is
/// its first result.
using Tie = std::vector<std::string>;

struct OpFacts {
  llvm::StringMap<std::vector<Tie>> ties;
  /// The operands of each op, named as in a Tie, that take integers but no
  /// index.
  llvm::StringMap<std::vector<std::string>> withoutIndex;
  /// The C++ text of each default, by "op attribute".
  llvm::StringMap<std::string> defaults;
};

std::optional<OpFacts> readOpFacts(llvm::StringRef path);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_OPFACTS_H
