// Calls the built-in guards for rules that were loaded at run time.

#include "Interpreter.h"
#include "upraise/Match/Guards.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::interpreter;
using tblgen::Sort;
using tblgen::Step;

bool Machine::testGuard(const Step &step) {
  using Operand = tblgen::GuardOperand::Kind;
  auto term = [&](unsigned i) -> const Term & {
    return get<Term>(step.operands[i].slot);
  };
  auto number = [&](unsigned i) -> Number {
    const tblgen::GuardOperand &operand = step.operands[i];
    switch (operand.kind) {
    case Operand::Slot:
      return operand.slot.sort == Sort::Value
                 ? numberOf(view, term(i))
                 : numberOf(view, get<Attribute>(operand.slot));
    case Operand::Rank:
      return rankOf(term(i).element());
    case Operand::Dim:
      return dimOf(term(i).element(), std::stoll(operand.literal.text));
    case Operand::BitWidth:
      return bitWidthOf(term(i).element());
    default:
      return toLiteral(operand.literal).number();
    }
  };
  auto text = [&](unsigned i) -> StringRef {
    return step.operands[i].literal.text;
  };
  using namespace guards;
  const std::pair<StringRef, std::function<bool()>> builtins[] = {
      {"isConstant", [&] { return isConstant(view, term(0)); }},
      {"isNonzeroNumber", [&] { return isNonzeroNumber(view, term(0)); }},
      {"equal", [&] { return guards::equal(view, number(0), number(1)); }},
      {"less", [&] { return guards::less(view, number(0), number(1)); }},
      {"lessOrEqual", [&] { return lessOrEqual(view, number(0), number(1)); }},
      {"isPowerOfTwo", [&] { return isPowerOfTwo(view, number(0)); }},
      {"isSum",
       [&] { return isSum(view, number(0), number(1), number(2), number(3)); }},
      {"isScaledSum",
       [&] {
         return isScaledSum(view, number(0), number(1), number(2), number(3),
                            number(4));
       }},
      {"roundsTo", [&] { return roundsTo(view, term(0), term(1)); }},
      {"neverUnderflows",
       [&] { return neverUnderflows(view, text(0), term(1), term(2)); }},
      {"neverOverflows",
       [&] { return neverOverflows(view, text(0), term(1), term(2)); }},
      {"hasFastMath", [&] { return hasFastMath(view, term(0), text(1)); }},
      {"hasType", [&] { return hasType(view, term(0), text(1)); }},
      {"isFloat", [&] { return isFloat(view, term(0)); }},
      {"isInteger", [&] { return isInteger(view, term(0)); }},
      {"sameType", [&] { return sameType(view, term(0), term(1)); }},
      {"isWiderBy",
       [&] { return isWiderBy(view, int64_t(number(0)), term(1), term(2)); }},
      {"holdsIntegersOf",
       [&] { return holdsIntegersOf(view, term(0), term(1)); }},
      {"holdsFloatsOf", [&] { return holdsFloatsOf(view, term(0), term(1)); }},
      {"isSparse", [&] { return isSparse(view, term(0)); }},
      {"isFilled", [&] { return isFilled(view, term(0)); }},
      {"hasStaticShape", [&] { return hasStaticShape(view, term(0)); }},
      {"sameShape", [&] { return sameShape(view, term(0), term(1)); }},
      {"variesOnlyAlong",
       [&] {
         return variesOnlyAlong(view, term(0),
                                get<AxisSet>(step.operands[1].slot));
       }},
      {"isUniformAlong",
       [&] {
         return isUniformAlong(view, term(0),
                               get<AxisSet>(step.operands[1].slot));
       }},
      {"variesWithin", [&] { return variesWithin(view, term(0), term(1)); }},
      {"isUsedOnce", [&] { return isUsedOnce(view, term(0)); }},
      {"isResultUnused",
       [&] { return isResultUnused(view, term(0), int64_t(number(1))); }},
      {"isOnlyUsedBy", [&] { return isOnlyUsedBy(view, term(0), term(1)); }}};
  for (const auto &[name, holds] : builtins)
    if (name == step.guard->name)
      return holds() != step.negated;
  llvm::report_fatal_error("the interpreter lacks the guard " +
                           Twine(step.guard->name));
}
