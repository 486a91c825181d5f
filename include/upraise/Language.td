// The rule language. docs/rules.md is its manual.

#ifndef UPRAISE_LANGUAGE_TD
#define UPRAISE_LANGUAGE_TD

include "mlir/IR/OpBase.td"

// The version of the language that this file defines.
defvar RuleLanguageVersion = 1;

//===----------------------------------------------------------------------===//
// Rules and fragments
//===----------------------------------------------------------------------===//

class Fidelity;
// The same bits for every input, all NaNs counting as one value.
def Exact : Fidelity;
// The same real function, rounded differently.
def Rounding : Fidelity;

// Replaces the root of `pattern` with `result`.
class Rule<dag from, dag to, Fidelity how = Exact> {
  dag pattern = from;
  dag result = to;
  Fidelity fidelity = how;
}

// A named piece of a pattern or of a result, used like an op. Names other than
// the parameters are private to each use.
class Fragment<dag parameterList, dag expansion> {
  dag parameters = parameterList;
  dag body = expansion;
}

// A float constant. It matches what `text` rounds to in the constant's type.
// With a relative `tolerance` it also matches within that, plus one rounding
// for each constant that went into the value.
class Real<string text, string tolerance = "0"> {
  string value = text;
  string relativeTolerance = tolerance;
}

//===----------------------------------------------------------------------===//
// Forms
//===----------------------------------------------------------------------===//

class Form;

// In patterns.
def oneOf : Form;      // (oneOf pattern...): any of the alternatives.
def where : Form;      // (where pattern, guard...): the pattern, if all guards hold.
def not : Form;        // (not guard)
def with : Form;       // (with $name, "case", pattern): also binds $name to the case.
def product : Form;    // (product factor...): floats multiplied in any order and grouping.
def over : Form;       // (over factor): a divisor in a product.
def sum : Form;        // (sum term...): floats added in any order and grouping.
def minus : Form;      // (minus term): a subtracted term in a sum.
def anyOperand : Form; // (Op (anyOperand pattern)): some operand fits the pattern.
def etc : Form;        // (Op attribute..., etc): the other arguments do not matter.

// In patterns and results.
def reduce : Form;      // (reduce Op, value, $axes, init)
def count : Form;       // (count $axes): how many elements a reduction combines.
def signedMin : Form;   // (signedMin $x): a limit of the integer type of $x.
def signedMax : Form;
def unsignedMax : Form;

// In results.
def same : Form;        // (same $x): the bound value, as a whole result.
def along : Form;       // (along $axes, value): an operand with only those dimensions.
def typeOf : Form;      // (Op ..., (typeOf $x)): a last argument sets the element type.
def twiceAsWide : Form;
def atLeastF32 : Form;
def group : Form;       // (group "kind", $op...): the ops in one up.group, the root last.
def kernel : Form;      // (kernel "name", parameter...): chooses the root group's kernel.

//===----------------------------------------------------------------------===//
// Guards
//===----------------------------------------------------------------------===//

// What a guard takes.
class GuardArgument;
def aValue : GuardArgument;
def anAxisSet : GuardArgument;
def anInteger : GuardArgument;

// A condition on bound names. It calls `function(view, arguments...)`.
class Guard<string cppFunction, list<GuardArgument> takes, string cppHeader> {
  string function = cppFunction;
  list<GuardArgument> arguments = takes;
  string header = cppHeader;
}

class BuiltinGuard<list<GuardArgument> takes>
    : Guard<"::upraise::guards::" # NAME, takes, "upraise/Match/Guards.h">;

def isConstant : BuiltinGuard<[aValue]>;
// A float constant that is neither a zero nor NaN.
def isNonzeroNumber : BuiltinGuard<[aValue]>;
def isF32 : BuiltinGuard<[aValue]>;
def sameType : BuiltinGuard<[aValue, aValue]>;
// (isWiderBy bits, $wide, $narrow): by at least that many bits.
def isWiderBy : BuiltinGuard<[anInteger, aValue, aValue]>;
// (holdsIntegersOf $float, $integer): the one type has each value of the other.
def holdsIntegersOf : BuiltinGuard<[aValue, aValue]>;
def variesOnlyAlong : BuiltinGuard<[aValue, anAxisSet]>;
// (isOnlyUsedBy $producer, $consumer)
def isOnlyUsedBy : BuiltinGuard<[aValue, aValue]>;

#endif // UPRAISE_LANGUAGE_TD
