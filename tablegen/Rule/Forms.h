// The forms of the language, by their names.

#ifndef UPRAISE_TABLEGEN_RULE_FORMS_H
#define UPRAISE_TABLEGEN_RULE_FORMS_H

#include "Rule/Rule.h"

namespace upraise::tblgen {

struct Form {
  static constexpr unsigned unlimited = ~0U;

  llvm::StringRef name;
  Node::Kind kind;
  unsigned minArguments, maxArguments;
};

/// Null if there is none.
const Form *findForm(llvm::StringRef name);

/// How the pieces of a splice or a half lie: an enumerator of
/// upraise::Arrangement.
llvm::StringRef arrangementOf(llvm::StringRef form);
/// Which of two pieces a half is.
unsigned numberOfHalf(llvm::StringRef form);

/// What `call` creates.
const Op &callOp();

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_RULE_FORMS_H
