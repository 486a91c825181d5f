// The ops that a rule can use after it includes upraise/Algebra.td.

#ifndef UPRAISE_TABLEGEN_RULE_VOCABULARY_H
#define UPRAISE_TABLEGEN_RULE_VOCABULARY_H

#include "Rule/Ops.h"

#include <set>

namespace upraise::tblgen {

struct Vocabulary {
  struct Word {
    /// Its shortest name in a rule.
    std::string spelling;
    const Op *op;
  };
  /// By the op's name in MLIR.
  std::map<std::string, Word> words;
  /// The op and the predicate of each compare that goes by that predicate.
  std::set<std::pair<std::string, std::string>> compares;
  OpTable ops;

  /// Null after an error.
  static std::unique_ptr<Vocabulary> read();
};

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_VOCABULARY_H
