// Calls the guards of rules that were loaded at run time.

#include "Machine.h"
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

bool Machine::testHostGuard(const Step &step) const {
  using Takes = tblgen::Guard::Takes;
  HostGuard::Arguments arguments;
  for (auto [takes, operand] :
       llvm::zip(step.guard->arguments, step.operands)) {
    if (takes == Takes::Integer) {
      arguments.integers.push_back(std::stoll(operand.literal.text));
    } else if (takes == Takes::String) {
      arguments.strings.push_back(operand.literal.text.c_str());
    } else if (Element at = get<Term>(operand.slot).element(); at.value) {
      arguments.values.push_back(SsaView::resolve(at));
    } else {
      return false;
    }
  }
  return findGuard(hostGuards, *step.guard)->holds(arguments);
}

/// The arguments of a built-in guard, by their positions.
struct interpreter::GuardCall {
  const Machine &machine;
  ElementView &view;
  ArrayRef<tblgen::GuardOperand> operands;
  ArrayRef<Literal> literals;

  Machine::Term term(unsigned i) const {
    return machine.get<Machine::Term>(operands[i].slot);
  }
  AxisSet axes(unsigned i) const {
    return machine.get<AxisSet>(operands[i].slot);
  }
  StringRef text(unsigned i) const { return operands[i].literal.text; }
  Number number(unsigned i) const;
};

Number GuardCall::number(unsigned i) const {
  using Operand = tblgen::GuardOperand::Kind;
  switch (operands[i].kind) {
  case Operand::Slot:
    return operands[i].slot.sort == Sort::Value
               ? numberOf(view, term(i))
               : numberOf(view, machine.get<Attribute>(operands[i].slot));
  case Operand::Rank:
    return rankOf(term(i).element());
  case Operand::Dim:
    return dimOf(term(i).element(), int64_t(literals[i].number()));
  case Operand::BitWidth:
    return bitWidthOf(term(i).element());
  default:
    return literals[i].number();
  }
}

BuiltinGuard interpreter::findBuiltinGuard(StringRef name) {
  using namespace guards;
  using Call = const GuardCall &;
  static const std::pair<StringRef, BuiltinGuard> builtins[] = {
      {"isConstant", [](Call c) { return isConstant(c.view, c.term(0)); }},
      {"isNonzeroNumber",
       [](Call c) { return isNonzeroNumber(c.view, c.term(0)); }},
      {"equal",
       [](Call c) { return guards::equal(c.view, c.number(0), c.number(1)); }},
      {"less",
       [](Call c) { return guards::less(c.view, c.number(0), c.number(1)); }},
      {"lessOrEqual",
       [](Call c) { return lessOrEqual(c.view, c.number(0), c.number(1)); }},
      {"isPowerOfTwo",
       [](Call c) { return isPowerOfTwo(c.view, c.number(0)); }},
      {"isSum",
       [](Call c) {
         return isSum(c.view, c.number(0), c.number(1), c.number(2),
                      c.number(3));
       }},
      {"isScaledSum",
       [](Call c) {
         return isScaledSum(c.view, c.number(0), c.number(1), c.number(2),
                            c.number(3), c.number(4));
       }},
      {"roundsTo",
       [](Call c) { return roundsTo(c.view, c.term(0), c.term(1)); }},
      {"neverUnderflows",
       [](Call c) {
         return neverUnderflows(c.view, c.text(0), c.term(1), c.term(2));
       }},
      {"neverOverflows",
       [](Call c) {
         return neverOverflows(c.view, c.text(0), c.term(1), c.term(2));
       }},
      {"hasFastMath",
       [](Call c) { return hasFastMath(c.view, c.term(0), c.text(1)); }},
      {"hasType", [](Call c) { return hasType(c.view, c.term(0), c.text(1)); }},
      {"isFloat", [](Call c) { return isFloat(c.view, c.term(0)); }},
      {"isInteger", [](Call c) { return isInteger(c.view, c.term(0)); }},
      {"sameType",
       [](Call c) { return sameType(c.view, c.term(0), c.term(1)); }},
      {"isWiderBy",
       [](Call c) {
         return isWiderBy(c.view, int64_t(c.number(0)), c.term(1), c.term(2));
       }},
      {"holdsIntegersOf",
       [](Call c) { return holdsIntegersOf(c.view, c.term(0), c.term(1)); }},
      {"holdsFloatsOf",
       [](Call c) { return holdsFloatsOf(c.view, c.term(0), c.term(1)); }},
      {"isSparse", [](Call c) { return isSparse(c.view, c.term(0)); }},
      {"isFilled", [](Call c) { return isFilled(c.view, c.term(0)); }},
      {"hasStaticShape",
       [](Call c) { return hasStaticShape(c.view, c.term(0)); }},
      {"sameShape",
       [](Call c) { return sameShape(c.view, c.term(0), c.term(1)); }},
      {"variesOnlyAlong",
       [](Call c) { return variesOnlyAlong(c.view, c.term(0), c.axes(1)); }},
      {"isUniformAlong",
       [](Call c) { return isUniformAlong(c.view, c.term(0), c.axes(1)); }},
      {"variesWithin",
       [](Call c) { return variesWithin(c.view, c.term(0), c.term(1)); }},
      {"isUsedOnce", [](Call c) { return isUsedOnce(c.view, c.term(0)); }},
      {"isResultUnused",
       [](Call c) {
         return isResultUnused(c.view, c.term(0), int64_t(c.number(1)));
       }},
      {"isOnlyUsedBy",
       [](Call c) { return isOnlyUsedBy(c.view, c.term(0), c.term(1)); }}};
  for (const auto &[known, holds] : builtins)
    if (known == name)
      return holds;
  return nullptr;
}

bool Machine::testGuard(const ReadyStep &ready) const {
  const Step &step = ready.step;
  if (!step.guard->isBuiltin)
    return testHostGuard(step) != step.negated;
  if (!ready.guard)
    llvm::report_fatal_error("the interpreter lacks the guard " +
                             Twine(step.guard->name));
  return ready.guard({*this, view, step.operands, ready.literals}) !=
         step.negated;
}
