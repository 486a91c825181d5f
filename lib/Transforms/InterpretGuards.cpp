// Calls the guards of rules that were loaded at run time.

#include "Interpreter.h"
#include "upraise/Match/LinalgGuards.h"

using namespace mlir;
using namespace upraise;
using namespace upraise::interpreter;
using tblgen::Sort;
using tblgen::Step;

const HostGuard *interpreter::findGuard(ArrayRef<HostGuard> guards,
                                        const tblgen::Guard &guard) {
  using Takes = tblgen::Guard::Takes;
  auto count = [&](Takes takes) -> size_t {
    return llvm::count(guard.arguments, takes);
  };
  for (const HostGuard &each : guards)
    if (each.function == guard.function &&
        each.numValues == count(Takes::Value) &&
        each.numIntegers == count(Takes::Integer) &&
        each.numStrings == count(Takes::String) &&
        each.numValues + each.numIntegers + each.numStrings ==
            guard.arguments.size())
      return &each;
  return nullptr;
}

bool Machine::testHostGuard(const Step &step) {
  using Takes = tblgen::Guard::Takes;
  HostGuard::Arguments arguments;
  for (auto [takes, operand] :
       llvm::zip(step.guard->arguments, step.operands)) {
    if (takes == Takes::Integer) {
      arguments.integers.push_back(std::stoll(operand.literal.text));
    } else if (takes == Takes::String) {
      arguments.strings.push_back(operand.literal.text.c_str());
    } else if (const Element &at = get<Term>(operand.slot).element();
               at.value) {
      arguments.values.push_back(SsaView::resolve(at));
    } else {
      return false;
    }
  }
  return findGuard(hostGuards, *step.guard)->holds(arguments);
}

bool Machine::testGuard(const Step &step) {
  if (!step.guard->isBuiltin)
    return testHostGuard(step) != step.negated;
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
