// Pieces of C++ text, and the emitters that share them.

#ifndef UPRAISE_TABLEGEN_EMIT_TEXT_H
#define UPRAISE_TABLEGEN_EMIT_TEXT_H

#include "Dag/Dag.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

namespace upraise::tblgen {

/// Writes indented lines.
class Code {
public:
  explicit Code(llvm::raw_ostream &os) : os(os) {}

  void line(const llvm::Twine &text);
  void blank() { os << '\n'; }
  /// Wraps `text`, which may come from the user, into comment lines.
  void comment(llvm::StringRef text);
  /// Writes `head {`, and indents until the matching close.
  void open(const llvm::Twine &head);
  void close(llvm::StringRef after = "");
  /// Writes `} head {`.
  void reopen(const llvm::Twine &head);

private:
  llvm::raw_ostream &os;
  unsigned depth = 0;
};

std::string cppString(llvm::StringRef text);
/// `text`, with whatever an identifier cannot hold replaced.
std::string cppIdentifier(llvm::StringRef text);
std::string cppLiteral(const Literal &literal);
/// The enumerator of upraise::Limit for the form `name`.
std::string cppLimit(llvm::StringRef name);

/// The enumerator of upraise::Arrangement for a splice or a half.
std::string cppArrangement(llvm::StringRef form);
std::string cppLiterals(llvm::ArrayRef<Literal> literals);
/// How the Match called `match` gives a binding of `rule`.
std::string cppBinding(const NormalRule &rule, unsigned index);

/// Writes a struct for each match-only rule.
void emitMatchOnly(const std::vector<NormalRule> &rules,
                   llvm::StringRef ruleSet, Code &code);
/// Writes `match`, and a function for each root op.
void emitMatcher(const std::vector<NormalRule> &rules, const DagNode &dag,
                 Code &code);
/// Writes `build`, and a function for each rule.
void emitResults(const std::vector<NormalRule> &rules, Code &code);

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_EMIT_TEXT_H
