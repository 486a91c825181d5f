// The C++ for single steps. Slot N is the local variable xN, where x tells what
// it holds.

#ifndef UPRAISE_TABLEGEN_EMIT_STEPS_H
#define UPRAISE_TABLEGEN_EMIT_STEPS_H

#include "Emit/Text.h"

namespace upraise::tblgen {

std::string name(char prefix, Slot slot);
std::string name(Slot slot);
std::string names(llvm::ArrayRef<Slot> slots);
/// `slots` as parameters.
std::string declarations(llvm::ArrayRef<Slot> slots);

class StepText {
public:
  /// For a test that fills a slot, a declaration and "; " come first.
  std::string condition(const Step &step);
  void emitLoad(const Step &step, Code &code);
  /// Opens the loop of a generator that is no choice.
  static void openLoop(const Step &step, Code &code);

  /// The name under which the rule set holds `literal`.
  std::string constant(const Literal &literal);
  void emitConstants(Code &code) const;

  /// The op that the tests so far have found in each slot.
  std::map<unsigned, const Op *> ops;

private:
  std::string getter(const Step &step, llvm::StringRef suffix = "");
  /// An index in it has the width that the data layout gives.
  std::string attributeOf(const Step &step);

  /// By name.
  std::map<std::string, std::string> constants;
};

} // namespace upraise::tblgen

#endif // UPRAISE_TABLEGEN_EMIT_STEPS_H
