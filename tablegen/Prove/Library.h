// What is known about ops: their types from ODS, and the definitions of the
// `up` ops from patterns/lower/Expand.td.

#ifndef UPRAISE_TABLEGEN_PROVE_LIBRARY_H
#define UPRAISE_TABLEGEN_PROVE_LIBRARY_H

#include "Compile.h"
#include "Prove/Variant.h"
#include "Rule/OpFacts.h"

#include "llvm/ADT/StringMap.h"

namespace upraise::tblgen::proof {

struct Definition {
  const NormalRule *rule;
  Variant variant;
};

/// The enum case or the string of each argument of an op, by its name.
using Keywords = std::map<std::string, std::string>;

class Library {
public:
  /// Parses files, after which errors in an earlier file have no location.
  static std::unique_ptr<Library> load();

  llvm::ArrayRef<Tie> tiesOf(const Op &op) const;
  /// Whether an operand, or for "" the result, takes integers but no index.
  bool refusesIndex(const Op &op, const std::string &operand) const;
  /// Whether the type of the result is not tied to that of an operand.
  bool converts(const Op &op) const;
  /// The case that an enum attribute has if it is left out, or nothing.
  std::string defaultOf(const Op &op, const OpArgument &attribute) const;
  /// In the order in which the matcher prefers them.
  llvm::ArrayRef<Definition> definitionsOf(const Op &op) const;
  /// Without those for other cases, of which an op can have thousands.
  llvm::ArrayRef<const Definition *>
  definitionsOf(const Op &op, const Keywords &keywords) const;

private:
  void addDefinitions(const NormalRule &rule);

  std::unique_ptr<CompiledRules> expansions;
  OpFacts facts;
  llvm::StringMap<std::vector<Definition>> definitions;
  mutable std::map<std::pair<std::string, Keywords>,
                   std::vector<const Definition *>>
      byKeywords;
};

inline bool isUpOp(const Op &op) {
  return llvm::StringRef(op.name).starts_with("up.");
}

} // namespace upraise::tblgen::proof

#endif // UPRAISE_TABLEGEN_PROVE_LIBRARY_H
